/// A time on a 24-hour clock, with no date.
public struct TimeOfDay: Equatable {
    private static let minutesInDay = 24 * 60
    private let sinceMidnight: Int

    /// Any numbers are allowed: the clock goes round as often as it must, forwards or backwards.
    public init(hour: Int, minute: Int) {
        sinceMidnight = (hour * 60 + minute) % Self.minutesInDay
    }

    /// From 0 to 23.
    public var hour: Int { sinceMidnight / 60 }

    /// From 0 to 59.
    public var minute: Int { sinceMidnight % 60 }

    public func adding(minutes: Int) -> TimeOfDay {
        TimeOfDay(hour: hour, minute: minute + minutes)
    }
}
