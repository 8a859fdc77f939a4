import XCTest
import Alarms

final class AlarmsTests: XCTestCase {
    private func parts(_ time: TimeOfDay) -> [Int] { [time.hour, time.minute] }

    func testBackPastMidnight() {
        XCTAssertEqual(parts(TimeOfDay(hour: 0, minute: 10).adding(minutes: -30)), [23, 40])
        XCTAssertEqual(parts(TimeOfDay(hour: -1, minute: 0)), [23, 0])
    }

    func testBackSeveralDays() {
        XCTAssertEqual(parts(TimeOfDay(hour: 6, minute: 0).adding(minutes: -5000)), [18, 40])
        XCTAssertEqual(parts(TimeOfDay(hour: -48, minute: 0)), [0, 0])
    }

    func testForwards() {
        XCTAssertEqual(parts(TimeOfDay(hour: 23, minute: 50).adding(minutes: 1455)), [0, 5])
    }

    func testTheSameTimeIsEqual() {
        XCTAssertEqual(TimeOfDay(hour: 0, minute: -1), TimeOfDay(hour: 23, minute: 59))
    }
}
