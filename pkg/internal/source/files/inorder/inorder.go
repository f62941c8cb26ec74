// Package inorder does work on all cores, and takes up the results one by one, in the order
// in which the work was added. So results and errors are the same as they would be on one core.
package inorder

// Step takes up the result of some work. It runs on the goroutine that uses the queue.
type Step func() error

// Steps joins steps into one, which stops at the first error.
func Steps(steps []Step) Step {
	return func() error {
		for _, step := range steps {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	}
}

const (
	// batchBytes is how much input is worth starting a goroutine for, and growing its stack.
	batchBytes = 128 << 10
	// runningBytes bounds the input that is worked on at one time, and so the memory. A larger batch runs alone.
	runningBytes = 1 << 20
	// leastBytes is what work without input counts for, so that it fills a batch too.
	leastBytes = 64
)

// Queue holds work whose steps have not run yet. The zero value is ready for use.
type Queue struct {
	next    batch
	running []*batch
	bytes   int
	// err is the first error of a step. No step runs after it.
	err error
}

type batch struct {
	work  []func() Step
	bytes int
	steps []Step
	done  chan struct{}
}

// Add has work done on some goroutine. The size is that of its input, in bytes.
// Add may run the steps of earlier work, and returns the first error of any step so far.
func (q *Queue) Add(size int, work func() Step) error {
	q.next.work = append(q.next.work, work)
	q.next.bytes += max(size, leastBytes)
	if q.next.bytes >= batchBytes {
		q.start()
	}
	return q.err
}

// Wait runs the steps of all the work that was added, and returns the first error.
func (q *Queue) Wait() error {
	if len(q.next.work) > 0 {
		q.start()
	}
	for len(q.running) > 0 {
		q.finishOldest()
	}
	return q.err
}

func (q *Queue) start() {
	b := q.next
	q.next = batch{}
	for len(q.running) > 0 && q.bytes+b.bytes > runningBytes {
		q.finishOldest()
	}
	if q.err != nil {
		return
	}
	b.done = make(chan struct{})
	q.running = append(q.running, &b)
	q.bytes += b.bytes
	go b.run()
}

func (b *batch) run() {
	defer close(b.done)
	b.steps = make([]Step, len(b.work))
	for i, work := range b.work {
		b.steps[i] = work()
	}
}

func (q *Queue) finishOldest() {
	b := q.running[0]
	q.running[0] = nil
	q.running = q.running[1:]
	q.bytes -= b.bytes
	<-b.done
	if q.err == nil {
		q.err = Steps(b.steps)()
	}
}
