# Compiles the modules that most code imports once. They record their own path, so they are made where they are used.
mkdir -p Sources/Warm Tests/WarmTests
cat >Package.swift <<'SWIFT'
// swift-tools-version:5.9
import PackageDescription
let package = Package(
  name: "Warm", targets: [.target(name: "Warm"), .testTarget(name: "WarmTests", dependencies: ["Warm"])])
SWIFT
echo 'import Foundation' >Sources/Warm/Warm.swift
echo 'import XCTest; final class Warm: XCTestCase { func testWarm() {} }' >Tests/WarmTests/Warm.swift
swift test --scratch-path /workspace/.build
swift test --scratch-path /workspace/.build -debug-info-format none --disable-swift-testing
mkdir /opt/bench/swift
cd /workspace
cp -a --parents .build/*/debug/ModuleCache /opt/bench/swift/
