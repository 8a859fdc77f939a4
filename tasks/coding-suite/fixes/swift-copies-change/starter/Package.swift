// swift-tools-version:5.9
import PackageDescription

let package = Package(
    name: "Drawing",
    targets: [
        .target(name: "Drawing"),
        .testTarget(name: "DrawingTests", dependencies: ["Drawing"]),
    ]
)
