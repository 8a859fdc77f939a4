public struct Line: Equatable {
    public let product: String
    public var quantity: Int
}

public struct Basket {
    /// One line for each product, in the order in which they were first added.
    public private(set) var lines: [Line] = []

    public init() {}

    /// Adds to the product's quantity. A quantity below 1 is ignored.
    public mutating func add(_ product: String, quantity: Int) {
        guard quantity > 0 else { return }
        if var line = lines.first(where: { $0.product == product }) {
            line.quantity += quantity
        } else {
            lines.append(Line(product: product, quantity: quantity))
        }
    }

    public mutating func remove(_ product: String) {
        lines.removeAll { $0.product == product }
    }
}
