/// Hands out the job with the highest priority first, and jobs of equal priority in the order
/// in which they were pushed. Pushes and pops may be mixed freely.
public struct JobQueue<Job> {
    private struct Entry {
        let job: Job
        let priority: Int
        let ticket: Int

        func precedes(_ other: Entry) -> Bool {
            priority != other.priority ? priority > other.priority : ticket < other.ticket
        }
    }

    private var heap: [Entry] = []

    public init() {}

    public var count: Int { heap.count }

    public mutating func push(_ job: Job, priority: Int) {
        heap.append(Entry(job: job, priority: priority, ticket: count))
        var child = heap.count - 1
        while child > 0, heap[child].precedes(heap[(child - 1) / 2]) {
            heap.swapAt(child, (child - 1) / 2)
            child = (child - 1) / 2
        }
    }

    public mutating func pop() -> Job? {
        guard !heap.isEmpty else { return nil }
        heap.swapAt(0, heap.count - 1)
        let first = heap.removeLast()
        var parent = 0
        while let child = children(of: parent).min(by: { heap[$0].precedes(heap[$1]) }),
              heap[child].precedes(heap[parent]) {
            heap.swapAt(parent, child)
            parent = child
        }
        return first.job
    }

    private func children(of parent: Int) -> [Int] {
        let left = 2 * parent + 1
        return [left, left + 1].filter { $0 < heap.count }
    }
}
