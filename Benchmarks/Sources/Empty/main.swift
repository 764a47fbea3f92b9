import Foundation

// An app without Wigwag, whose size is taken from Follower's.
print(Date())
