#!/usr/bin/env bash
# Measures the server beside nginx, with 5,000 streams, and across two instances. Fails if a target is missed.
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"
need_swift
need_server_libraries
need_static_libraries
need_postgres
need_nginx
need wrk
need_python_tools

build_release Server --product wigwag-server --static-swift-stdlib
build_release Benchmarks --product Follower -debug-info-format none
WIGWAG_SERVER=$PWD/Server/.build/release/wigwag-server PYTHONPATH=Server/Tests/EndToEnd \
    python -B Benchmarks/server.py Benchmarks/.build/release/Follower
