package store

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

const (
	// leaseTick is how often a replica says that it is alive, and looks at the leases.
	leaseTick = time.Second
	// replicaTTL is the silence after which a replica's leases can be taken. It
	// decides only how soon: safety comes from the epoch that [Tx.Fence] checks.
	replicaTTL = 8 * time.Second
	// leaseGrace is how long a replica that could not reach the database leaves
	// the others' leases alone, since they probably could not either.
	leaseGrace = 3 * time.Second
)

// leases shares the jobs out among the replicas. Each publishes the names that
// it would own, and all work out the same assignment from that.
type leases struct {
	db   *DB
	self ID
	kick chan struct{}

	mu   sync.Mutex
	bids map[string]*bid
}

// bid is this process's standing offer to own a name.
type bid struct {
	ctx     context.Context
	name    string
	granted chan term
	term    *term // nil while the work is not running
}

type term struct {
	ctx   context.Context
	end   context.CancelFunc
	lease Lease
}

type replica struct {
	id    ID
	wants []string
}

func newLeases(db *DB) *leases {
	return &leases{db: db, self: ID(1 + rand.Int64N(1<<62)), kick: make(chan struct{}, 1), bids: map[string]*bid{}}
}

func (l *leases) enter(ctx context.Context, name string) *bid {
	b := &bid{ctx: ctx, name: name, granted: make(chan term, 1)}
	l.change(func() { l.bids[name] = b })
	return b
}

func (l *leases) finish(b *bid) {
	l.change(func() {
		b.term.end()
		b.term = nil
	})
}

func (l *leases) withdraw(b *bid) { l.change(func() { delete(l.bids, b.name) }) }

func (l *leases) change(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	Signal(l.kick)
}

func (l *leases) run(ctx context.Context) {
	var failedAt time.Time
	for Sleep(ctx, leaseTick, l.kick) {
		err := l.db.Write(ctx, func(tx *Tx) error { return l.tick(tx, time.Since(failedAt) > leaseGrace) })
		if l.db.Report("leases", err); err != nil {
			failedAt = time.Now()
		}
	}
	// Leaving frees this replica's leases at once. If it fails, they run out.
	_ = l.db.Write(context.WithoutCancel(ctx), func(tx *Tx) error {
		return tx.Exec(`DELETE FROM replicas WHERE id = $1`, l.self)
	})
}

// tick renews this replica, gives up the leases that belong elsewhere, and takes
// those that belong here and are free.
func (l *leases) tick(tx *Tx, mayTake bool) error {
	wants, running := l.snapshot()
	if err := tx.Exec(`INSERT INTO replicas (id, wants, expires_at) VALUES ($1, $2, $3)
		ON CONFLICT (id) DO UPDATE SET wants = excluded.wants, expires_at = excluded.expires_at`,
		l.self, JSON{V: wants}, tx.Now().Add(replicaTTL)); err != nil {
		return err
	}
	replicas, err := liveReplicas(tx)
	if err != nil {
		return err
	}
	owners, held := assign(replicas), map[string]int64{}
	if err := tx.Each(func(row Row) error {
		var lease Lease
		err := row.Scan(&lease.name, &lease.epoch)
		held[lease.name] = lease.epoch
		return err
	}, `SELECT name, epoch FROM leases WHERE holder = $1`, l.self); err != nil {
		return err
	}
	for name, term := range running {
		if owners[name] != l.self || held[name] != term.lease.epoch {
			tx.AfterCommit(term.end)
		}
	}
	for name := range held {
		if running[name] == nil && err == nil {
			err = tx.Exec(`UPDATE leases SET holder = 0, epoch = epoch + 1 WHERE name = $1 AND holder = $2`, name, l.self)
		}
	}
	for _, name := range wants {
		if mayTake && owners[name] == l.self && running[name] == nil && err == nil {
			err = l.take(tx, name, replicas)
		}
	}
	return err
}

func (l *leases) take(tx *Tx, name string, live []replica) error {
	holder, err := Value[ID](tx, `SELECT holder FROM leases WHERE name = $1`, name)
	if err != nil || slices.ContainsFunc(live, func(r replica) bool { return r.id == holder }) {
		return err
	}
	epoch, err := Value[int64](tx, `INSERT INTO leases (name, holder, epoch) VALUES ($1, $2, 1)
		ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, epoch = leases.epoch + 1 WHERE leases.holder = $3
		RETURNING epoch`, name, l.self, holder)
	if err != nil || epoch == 0 {
		return err
	}
	tx.AfterCommit(func() { l.grant(Lease{name, epoch}) })
	return tx.Exec(`DELETE FROM replicas WHERE expires_at < $1`, tx.Now().Add(-time.Hour))
}

func (l *leases) grant(lease Lease) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b := l.bids[lease.name]; b != nil && b.term == nil {
		b.term = &term{lease: lease}
		b.term.ctx, b.term.end = context.WithCancel(b.ctx)
		b.granted <- *b.term
		l.db.log.Info("took a lease", "lease", lease.name)
	}
}

func (l *leases) snapshot() (wants []string, running map[string]*term) {
	l.mu.Lock()
	defer l.mu.Unlock()
	running = map[string]*term{}
	for name, b := range l.bids {
		if b.ctx.Err() == nil {
			wants = append(wants, name)
		}
		if b.term != nil {
			running[name] = b.term
		}
	}
	slices.Sort(wants)
	return wants, running
}

func liveReplicas(q Querier) ([]replica, error) {
	return All(q, func(row Row) (r replica, err error) {
		err = row.Scan(&r.id, JSON{V: &r.wants})
		return r, err
	}, `SELECT id, wants FROM replicas WHERE expires_at > $1 ORDER BY id`, q.Now())
}

// assign gives each name, in order, to the least loaded replica that wants it.
func assign(replicas []replica) map[string]ID {
	bidders := map[string][]ID{}
	for _, r := range replicas {
		for _, name := range r.wants {
			bidders[name] = append(bidders[name], r.id)
		}
	}
	owners, load := map[string]ID{}, map[ID]int{}
	for _, name := range slices.Sorted(maps.Keys(bidders)) {
		owners[name] = slices.MinFunc(bidders[name], func(a, b ID) int { return load[a] - load[b] })
		load[owners[name]]++
	}
	return owners
}
