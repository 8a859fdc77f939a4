/// A grid of pixels that behaves as a value: a change to one canvas never shows in another.
/// Copies are cheap, since they share their pixels until one of them is changed.
public struct Canvas {
    private final class Storage {
        var pixels: [UInt8]
        init(_ pixels: [UInt8]) { self.pixels = pixels }
    }

    public let width: Int
    public let height: Int
    private var storage: Storage

    public init(width: Int, height: Int) {
        self.width = width
        self.height = height
        storage = Storage(Array(repeating: 0, count: width * height))
    }

    public subscript(x: Int, y: Int) -> UInt8 {
        get { storage.pixels[y * width + x] }
        set {
            ownStorage()
            storage.pixels[y * width + x] = newValue
        }
    }

    public mutating func fill(row y: Int, with value: UInt8) {
        ownStorage()
        for x in 0..<width { storage.pixels[y * width + x] = value }
    }

    /// This canvas, turned through half a circle.
    public func rotated() -> Canvas {
        let result = self
        result.storage.pixels.reverse()
        return result
    }

    /// Whether the two are copies of one canvas, and neither has been changed since.
    public func sharesPixels(with other: Canvas) -> Bool {
        storage === other.storage
    }

    private mutating func ownStorage() {
        if !isKnownUniquelyReferenced(&storage) { storage = Storage(storage.pixels) }
    }
}
