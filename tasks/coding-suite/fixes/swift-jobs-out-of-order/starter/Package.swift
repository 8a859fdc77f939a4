// swift-tools-version:5.9
import PackageDescription

let package = Package(
    name: "Scheduling",
    targets: [
        .target(name: "Scheduling"),
        .testTarget(name: "SchedulingTests", dependencies: ["Scheduling"]),
    ]
)
