import XCTest
import Shopping

final class ShoppingTests: XCTestCase {
    private func basket(_ additions: KeyValuePairs<String, Int>) -> Basket {
        var basket = Basket()
        for (product, quantity) in additions { basket.add(product, quantity: quantity) }
        return basket
    }

    private func summary(_ basket: Basket) -> [String] {
        basket.lines.map { "\($0.quantity) \($0.product)" }
    }

    func testQuantitiesAddUp() {
        XCTAssertEqual(summary(basket(["tea": 2, "tea": 3, "tea": 4])), ["9 tea"])
    }

    func testLinesKeepTheirOrder() {
        XCTAssertEqual(summary(basket(["tea": 1, "jam": 1, "tea": 6])), ["7 tea", "1 jam"])
    }

    func testQuantitiesBelowOneAreIgnored() {
        XCTAssertEqual(summary(basket(["tea": 2, "tea": -1, "jam": 0])), ["2 tea"])
    }

    func testRemoving() {
        var basket = basket(["tea": 2, "jam": 1])
        basket.remove("tea")
        XCTAssertEqual(summary(basket), ["1 jam"])
    }
}
