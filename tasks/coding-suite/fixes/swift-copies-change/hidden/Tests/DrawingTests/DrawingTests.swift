import XCTest
import Drawing

final class DrawingTests: XCTestCase {
    private func pixels(_ canvas: Canvas) -> [UInt8] {
        [canvas[0, 0], canvas[1, 0], canvas[0, 1], canvas[1, 1]]
    }

    func testSettingAPixelLeavesACopyAlone() {
        var canvas = Canvas(width: 2, height: 2)
        canvas[0, 0] = 4
        let before = canvas
        canvas[1, 1] = 9
        XCTAssertEqual(pixels(before), [4, 0, 0, 0])
        XCTAssertEqual(pixels(canvas), [4, 0, 0, 9])
    }

    func testFillingLeavesACopyAlone() {
        let original = Canvas(width: 2, height: 2)
        var copy = original
        copy.fill(row: 1, with: 7)
        XCTAssertEqual(pixels(original), [0, 0, 0, 0])
        XCTAssertEqual(pixels(copy), [0, 0, 7, 7])
    }

    func testRotatingLeavesTheOriginalAlone() {
        var canvas = Canvas(width: 2, height: 2)
        canvas[0, 0] = 5
        XCTAssertEqual(pixels(canvas.rotated()), [0, 0, 0, 5])
        XCTAssertEqual(pixels(canvas), [5, 0, 0, 0])
    }

    func testCopiesShareUntilOneChanges() {
        var canvas = Canvas(width: 2, height: 2)
        let copy = canvas
        XCTAssertTrue(canvas.sharesPixels(with: copy))
        canvas[0, 1] = 1
        XCTAssertFalse(canvas.sharesPixels(with: copy))
    }
}
