.PHONY: run test lint format bench bench-server clean

APP ?= learning

# Starts the server with Examples/flags/$(APP).json, and runs the terminal example against it.
run:
	@scripts/run-example.sh $(APP) $(ARGS)

# Everything that CI runs.
test:
	@scripts/test.sh

lint:
	@scripts/lint.sh

format:
	@scripts/lint.sh --fix

bench:
	@scripts/bench.sh

bench-server:
	@scripts/bench-server.sh

clean:
	rm -rf .build .build-* Examples/.build Benchmarks/.build Server/.build
