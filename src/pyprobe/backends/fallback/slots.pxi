# The scan: every combination of the reels' columns is played, and the spins are added up by their prize.

from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport perf_counter

import threading

include "slots_numbers.pxi"
include "slots_tables.pxi"
include "slots_lines.pxi"
include "slots_screen.pxi"
include "slots_ways.pxi"
include "slots_records.pxi"
include "slots_spin.pxi"
include "slots_last_reel.pxi"

cdef double SLICE_SECONDS = 0.02

cdef enum:
    PLAYING, FAULT, NO_MEMORY

cdef enum:
    # Roughly, the lines or cells that are read between two looks at the clock.
    WORK_PER_LOOK = 4096


@cython.final
cdef class Scanner:
    """One thread's place in the product, and its counts. It shares nothing that changes."""

    cdef LoadedRules loaded
    cdef Blocks blocks
    cdef const SpinRules* rules
    cdef LastReel* last
    cdef Histogram histogram  # By prize, or with the record's number in place of the awards.
    cdef Histogram records
    cdef uint64_t* steps
    cdef int screens  # The most that a spin has had.
    cdef int position[MOST_REELS]  # A column of each reel.
    cdef uint64_t left  # The spins still to play from there.
    cdef int state
    cdef Screen screen
    cdef uint64_t held_weight[MOST_REELS]  # Of the reels before the last.

    def __init__(self, LoadedRules loaded):
        self.loaded, self.blocks = loaded, Blocks()
        self.rules = self.screen.rules = &loaded.rules
        self.last = new_last_reel(loaded, self.blocks)
        screens = self.rules.most_screens if self.rules.cascade_count else 1
        words = screens * step_length(self.rules)
        self.steps = <uint64_t*>self.blocks.take(words, sizeof(uint64_t))
        words = 2 * (MOST_CELLS + 1) * step_length(self.rules) if self.rules.keeps_steps else 0
        self.screen.rows = <uint64_t*>self.blocks.take(words, sizeof(uint64_t))
        self.histogram.words = self.rules.words
        self.histogram.most_used = self.records.most_used = loaded.most_wins
        self.records.words, self.screen.records = 1, &self.records
        if not (grow_histogram(&self.histogram) and grow_histogram(&self.records)):
            raise MemoryError

    def __dealloc__(self):
        free(self.histogram.rows)
        free(self.records.rows)

    cdef go_to(self, first, spins):
        cdef int reel
        self.left = spins
        for reel in reversed(range(self.rules.reel_count)):
            first, self.position[reel] = divmod(first, self.rules.reels[reel].column_count)

    cdef void play_slice(self) noexcept nogil:
        """Play on for a moment. After a fault, `position` is the spin at fault."""
        cdef const SpinRules* rules = self.rules
        cdef int reel, last = rules.reel_count - 1
        cdef int cost = rules.line_count * (1 + rules.pattern_count) + 4 * rules.payer_count + 1
        cdef double deadline = perf_counter() + SLICE_SECONDS
        cdef uint64_t work = 0
        while self.left and self.state == PLAYING:
            self.hold()
            if self.last != NULL:
                work += cost + self.play_last_reel()
            else:
                work += <uint64_t>cost * self.play_screens(1 + WORK_PER_LOOK // cost)
            reel = last
            while reel and self.position[reel] == rules.reels[reel].column_count:
                self.position[reel] = 0
                reel -= 1
                self.position[reel] += 1
            if work >= WORK_PER_LOOK:
                if perf_counter() > deadline:
                    return
                work = 0

    cdef void hold(self) noexcept nogil:
        """Set the screen to the reels before the last, and multiply their weights."""
        cdef uint64_t weight[MOST_REELS]
        cdef int reel, words = self.rules.words
        memset(self.held_weight, 0, sizeof(self.held_weight))
        self.held_weight[0] = 1
        for reel in range(self.rules.reel_count - 1):
            self.screen.columns[reel] = &self.rules.reels[reel].columns[self.position[reel]]
            if self.screen.columns[reel].weight != 1:
                memcpy(weight, self.held_weight, sizeof(weight))
                memset(self.held_weight, 0, sizeof(weight))
                add_product(self.held_weight, weight, words, self.screen.columns[reel].weight)

    cdef inline bint add_spin(self, Prize prize, uint64_t last_weight) noexcept nogil:
        if prize.credits == too_many():
            self.state = FAULT
            return False
        cdef uint64_t* total = weight_of(&self.histogram, prize)
        if total == NULL:
            self.state = NO_MEMORY
            return False
        if self.histogram.words == 1:
            total[0] += self.held_weight[0] * last_weight
        else:
            add_product(total, self.held_weight, self.histogram.words, last_weight)
        return True

    cdef int play_last_reel(self) noexcept nogil:
        """Play the rest of the last reel by table. Returns the spins played."""
        cdef const SpinRules* rules = self.rules
        cdef const Reel* reel = &rules.reels[rules.reel_count - 1]
        cdef int first = self.position[rules.reel_count - 1], index = first
        cdef int end = first + <int>min(self.left, <uint64_t>(reel.column_count - first))
        hold_first_reels(&self.screen, self.last)
        while index < end and self.add_spin(
            prize_with(rules, self.last, &reel.columns[index]), reel.columns[index].weight
        ):
            index += 1
        self.position[rules.reel_count - 1] = index
        self.left -= index - first
        return index - first

    cdef int play_screens(self, int enough) noexcept nogil:
        """Play along the last reel until `enough` screens are read. Returns their number."""
        cdef const SpinRules* rules = self.rules
        cdef int last = rules.reel_count - 1, read = 0, screens
        cdef const Column* held[MOST_REELS]
        cdef const Column* column
        cdef Prize prize
        memcpy(held, self.screen.columns, sizeof(held))
        while self.left and read < enough and self.position[last] < rules.reels[last].column_count:
            column = self.screen.columns[last] = &rules.reels[last].columns[self.position[last]]
            if rules.keeps_steps:
                memset(self.screen.weight, 0, sizeof(self.screen.weight))
                add_product(self.screen.weight, self.held_weight, rules.words, column.weight)
            screens = play_spin(&self.screen, self.steps, &prize)
            if screens == 0:
                self.state = FAULT
            elif rules.keeps_records and prize.credits != too_many():
                prize = Prize(0, self.screen.record)
                if self.screen.out_of_memory:
                    self.state = NO_MEMORY
            if self.state != PLAYING or not self.add_spin(prize, column.weight):
                break
            if screens > 1:
                memcpy(self.screen.columns, held, sizeof(held))
            self.screens = max(self.screens, screens)
            read += screens
            self.position[last] += 1
            self.left -= 1
        return read

    cdef list fault(self):
        cdef const Column* column
        cdef int reel
        stops = []
        for reel in range(self.rules.reel_count):
            column = &self.rules.reels[reel].columns[self.position[reel]]
            stops.append((column.stop, column.rows))
        return stops

    cdef add_counts_to(self, dict joint, list steps):
        cdef int screen, index, words = self.rules.words, sources = self.rules.source_count
        cdef uint64_t* row
        cdef size_t slot
        records = spelled_records(&self.records)
        for slot in range(self.histogram.capacity):
            row = self.histogram.rows + slot * (words + 2)
            if row[0]:
                if self.rules.keeps_records:
                    key = list(records[row[0] - 1])
                    credits = tuple(key[:: 2 + self.rules.tally_count])
                    del key[:: 2 + self.rules.tally_count]
                    weights = joint.setdefault(tuple(key), {})
                else:
                    credits, weights = (row[1],), joint.setdefault((row[0] - 1,), {})
                weights[credits] = weights.get(credits, 0) + number_of(row + 2, words)
        for screen in range(self.screens if self.rules.keeps_steps else 0):
            if screen == len(steps):
                steps.append([0] * (sources + 1))
            row = self.steps + screen * step_length(self.rules)
            for index in range(sources + 1):
                steps[screen][index] += number_of(row + index * (words + 1), words + 1)

    cdef add_pay_rows_to(self, dict pay_rows, tables):
        """Neighbouring counts that win the same prize are one row."""
        cdef int source, count, length = self.rules.words + 1
        cdef uint64_t* sums
        payers = (*tables.targets, *tables.wilds, *tables.scatters)
        listed = {payer.source: payer.prizes for payer in payers if payer.prizes}
        for source in range(self.rules.source_count if self.rules.keeps_steps else 0):
            prizes, first = listed.get(source, [None]), 0
            for count in range(min(len(prizes), MOST_CELLS + 1)):
                first = first if prizes[count] == prizes[first] else count
                sums = self.screen.rows + 2 * (source * (MOST_CELLS + 1) + count) * length
                hits = number_of(sums, length)
                if hits:
                    row = pay_rows.setdefault((source, first), [0, 0])
                    row[0] += hits
                    row[1] += number_of(sums + length, length)


@cython.final
cdef class SharedScan:
    """Hands out runs of spins. Threads come here between slices, with the GIL."""

    cdef object spins, run_length, handed_out, played, error
    cdef bint over

    def __init__(self, spins, threads):
        self.spins, self.handed_out, self.played = spins, 0, 0
        self.run_length = min(max(spins // (64 * threads), 2**12), 2**24)

    cdef bint advance(self, Scanner scanner) except -1:
        """Play one slice. False once there is nothing more for this scanner to do."""
        if self.over or (scanner.left == 0 and self.handed_out == self.spins):
            return False
        if scanner.left == 0:
            first = self.handed_out
            self.handed_out = min(self.spins, first + self.run_length)
            scanner.go_to(first, self.handed_out - first)
        cdef uint64_t before = scanner.left
        with nogil:
            scanner.play_slice()
        self.played += before - scanner.left
        self.over |= scanner.state != PLAYING
        if scanner.state == NO_MEMORY:
            used = max(scanner.histogram.used, scanner.records.used)
            raise OverflowError if used > scanner.histogram.most_used else MemoryError
        return True

    def assist(self, Scanner scanner):
        try:
            while self.advance(scanner):
                pass
        except BaseException as error:
            self.error, self.over = error, True

    cdef lead(self, Scanner scanner, list assistants, progress):
        """Play on the calling thread too, and between slices see to signals and progress."""
        cdef double reported = perf_counter()
        while True:
            if not self.advance(scanner):
                busy = [thread for thread in assistants if thread.is_alive()]
                if not busy:
                    return
                busy[0].join(SLICE_SECONDS)
            PyErr_CheckSignals()
            if progress is not None and perf_counter() - reported > 2 * SLICE_SECONDS:
                progress(self.played / self.spins)
                reported = perf_counter()


def scan(tables, reels, threads, progress):
    """The RawCounts of a product, as a plain tuple."""
    cdef LoadedRules loaded = LoadedRules(tables, reels)
    cdef Scanner scanner
    if loaded.combinations == 0:
        return [], [], None, 0
    threads = min(threads, 1 + (loaded.combinations >> 15))
    cdef SharedScan shared = SharedScan(loaded.combinations, threads)
    scanners = [Scanner(loaded) for _ in range(threads)]
    assistants = []
    try:
        for scanner in scanners[1:]:
            thread = threading.Thread(target=shared.assist, args=(scanner,))
            thread.start()
            assistants.append(thread)
        shared.lead(scanners[0], assistants, progress)
    finally:
        shared.over = True
        for thread in assistants:
            thread.join()
    if shared.error is not None:
        raise shared.error

    joint, steps, pay_rows = {}, [], {}
    for scanner in scanners:
        if scanner.state == FAULT:
            return [], [], scanner.fault(), 0
        scanner.add_counts_to(joint, steps)
        scanner.add_pay_rows_to(pay_rows, tables)
    while steps and not steps[len(steps) - 1][tables.sources]:
        steps.pop()
    rows = []
    for key, weights in sorted(joint.items()):
        credits = sorted(weights)
        by_screen = [list(column) for column in zip(*credits)]
        rows.append((key, by_screen, [weights[row] for row in credits]))
    named_rows = [(*name, sums) for name, sums in sorted(pay_rows.items())]
    return rows, [(sums.pop(), sums) for sums in steps], None, 0, named_rows
