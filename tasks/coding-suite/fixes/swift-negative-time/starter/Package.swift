// swift-tools-version:5.9
import PackageDescription

let package = Package(
    name: "Alarms",
    targets: [
        .target(name: "Alarms"),
        .testTarget(name: "AlarmsTests", dependencies: ["Alarms"]),
    ]
)
