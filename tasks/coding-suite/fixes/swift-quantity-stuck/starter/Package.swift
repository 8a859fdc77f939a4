// swift-tools-version:5.9
import PackageDescription

let package = Package(
    name: "Shopping",
    targets: [
        .target(name: "Shopping"),
        .testTarget(name: "ShoppingTests", dependencies: ["Shopping"]),
    ]
)
