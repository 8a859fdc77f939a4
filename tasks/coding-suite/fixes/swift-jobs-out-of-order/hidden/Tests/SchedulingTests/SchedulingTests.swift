import XCTest
import Scheduling

final class SchedulingTests: XCTestCase {
    private func drain(_ queue: inout JobQueue<Int>) -> [Int] {
        var jobs: [Int] = []
        while let job = queue.pop() { jobs.append(job) }
        return jobs
    }

    func testHighestPriorityFirst() {
        for priorities in [[9, 2, 8, 1], [3, 14, -1, 5, 9, 26, 0, 35, 8, 7, 12]] {
            var queue = JobQueue<Int>()
            for priority in priorities { queue.push(priority, priority: priority) }
            XCTAssertEqual(drain(&queue), priorities.sorted(by: >))
        }
    }

    func testEqualPrioritiesKeepTheirOrder() {
        var queue = JobQueue<Int>()
        for job in 0..<12 { queue.push(job, priority: job % 2) }
        XCTAssertEqual(drain(&queue), [1, 3, 5, 7, 9, 11, 0, 2, 4, 6, 8, 10])
    }

    func testALateJobWaitsItsTurnAfterPops() {
        var queue = JobQueue<Int>()
        for job in 0..<5 { queue.push(job, priority: 1) }
        for job in 0..<3 { XCTAssertEqual(queue.pop(), job) }
        queue.push(5, priority: 1)
        XCTAssertEqual(queue.count, 3)
        XCTAssertEqual(drain(&queue), [3, 4, 5])
    }
}
