import Foundation
import WigwagKit

// What the samples in the docs take for granted.

let url = URL(filePath: "/")
let folder = url
let (clientToken, publicPEM) = ("", "")
let flags = FlagClient()
let catalog = FlagCatalog()

func showNewCheckout(pageSize: Int) {}
func showDashboard() {}
func showPaywall() {}

protocol Mailer: Sendable {}
struct SMTPMailer: Mailer {}
struct RecordingMailer: Mailer {}

struct SignUp {
    let mailer: any Mailer
    let flags: any FeatureFlagChecking
}

@MainActor
struct SignUpViewModel {
    let signUp: SignUp
}
