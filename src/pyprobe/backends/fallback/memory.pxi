# Memory: the player of src/cpp/memory/play.cpp, and the recurrence of deals.cpp on long numbers.
# Here f and h hold C(N, m) times the values there, and e holds C(N - 1, m - 1) times its value.

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.math cimport log2
from libc.stdint cimport int64_t, uint32_t, uint64_t


# Limbs have 32 bits, as portable C has no wider product than 64. Up to 10,000 pairs, the factors
# of one sum add up to less than 2^30, so a signed 64-bit total holds it.
cdef struct MemoryNumber:
    uint32_t* limbs
    Py_ssize_t length


cdef struct MemoryTerm:
    int64_t factor
    MemoryNumber* number


cdef inline MemoryTerm _term(int64_t factor, MemoryNumber* number) noexcept:
    cdef MemoryTerm term
    term.factor, term.number = factor, number
    return term


cdef inline void _combine(
    MemoryNumber* result, uint32_t divisor, MemoryTerm* terms, int count
) noexcept:
    """result = (sum of the terms) / divisor, which is whole. The result may be among the terms."""
    cdef Py_ssize_t i, length = result.length
    cdef int t, twos = 0
    cdef uint32_t inverse, quotient, lower = 0
    cdef int64_t total = 0
    for t in range(count):
        length = max(length, terms[t].number.length)
    length += 1
    while divisor % 2 == 0:
        divisor, twos = divisor // 2, twos + 1
    inverse = divisor
    for t in range(4):
        inverse *= 2 - divisor * inverse
    for i in range(length):
        for t in range(count):
            total += terms[t].factor * terms[t].number.limbs[i]
        quotient = <uint32_t>total * inverse
        total = (total - <int64_t>quotient * divisor) >> 32
        if i > 0:
            result.limbs[i - 1] = <uint32_t>((<uint64_t>quotient << 32 | lower) >> twos)
        lower = quotient
    result.limbs[length - 1] = lower >> twos
    while length > 0 and result.limbs[length - 1] == 0:
        length -= 1
    result.length = length


cdef class _MemoryRecurrence:
    cdef int64_t u, k
    cdef uint32_t* limbs
    cdef MemoryNumber* e
    cdef MemoryNumber* f
    cdef MemoryNumber* h
    cdef MemoryNumber* deals
    cdef MemoryNumber* zero

    def __cinit__(self, int64_t pairs, int64_t known):
        self.u, self.k = pairs - known, known
        cdef Py_ssize_t i, row = self.u + 2
        cdef double bits = 1 - self.u
        for i in range(self.u + 1, 2 * self.u + known + 2):
            bits += log2(i)
        cdef Py_ssize_t width = <Py_ssize_t>(bits / 32) + 3
        self.limbs = <uint32_t*>PyMem_Calloc(4 * row * width, sizeof(uint32_t))
        self.e = <MemoryNumber*>PyMem_Calloc(4 * row, sizeof(MemoryNumber))
        if self.limbs == NULL or self.e == NULL:
            raise MemoryError
        for i in range(4 * row):
            self.e[i].limbs = self.limbs + i * width
        self.f, self.h, self.deals = self.e + row, self.e + 2 * row, self.e + 3 * row
        self.zero = self.deals + row - 1
        cdef MemoryNumber* one = self.e if known else self.f
        one.limbs[0], one.length = 1, 1

    def __dealloc__(self):
        PyMem_Free(self.limbs)
        PyMem_Free(self.e)

    cdef void seed_step(self, int64_t j, int64_t d) noexcept:
        cdef MemoryTerm[2] terms
        terms[0] = _term(j * (self.u + j), self.e + d)
        terms[1] = _term(j * (self.u - d + 1), self.e + d - 1 if d > 0 else self.zero)
        _combine(self.e + d, d + j, terms, 2)

    cdef void step(self, int64_t a, int64_t d) noexcept:
        cdef int64_t k = self.k, steps = self.u + k + a, m = d + 2 * a + k, r = steps - m + 1
        cdef MemoryNumber* e = self.e + d
        cdef MemoryNumber* f = self.f + d
        cdef MemoryNumber* h = self.h + d
        cdef MemoryNumber* f_before = f - 1 if d > a else self.zero
        cdef MemoryNumber* h_before = h - 1 if d > a else self.zero
        cdef MemoryTerm[5] terms
        if k > 0 and a > 0:
            terms[0] = _term(2 * (steps - 1), e + 1)
            terms[1] = _term(1, h + 1)
            terms[2] = _term(-2, f + 1)
            _combine(e, 2 * a, terms, 3)
        if m > 0:
            terms[0] = _term((k + 2 * a) * r, f_before)
            terms[1] = _term(2 * steps, h + 1)
            terms[2] = _term(k * steps, e)
            terms[3] = _term(-2 * steps * r, f)
            _combine(f, m, terms, 4)
            terms[0] = _term((k + 2 * a + 1) * r, h_before)
            terms[1] = _term(2 * m, f)
            terms[2] = _term((1 - k) * r, f_before)
            terms[3] = _term(-2 * k * steps, e)
            terms[4] = _term(-2 * steps * r, h)
            _combine(h, m, terms, 5)
        terms[0] = _term(1, self.deals + d)
        terms[1] = _term(1, f)
        _combine(self.deals + d, 1, terms, 2)

    cdef object count(self, Py_ssize_t d):
        cdef MemoryNumber* number = self.deals + d
        cdef bytearray digits = bytearray(4 * number.length)
        cdef Py_ssize_t i
        for i in range(4 * number.length):
            digits[i] = (number.limbs[i // 4] >> (8 * (i % 4))) & 255
        return int.from_bytes(digits, "little")


def memory_deals(int64_t pairs, int64_t known, threads, progress, simd):
    """How many deals have 0, 1, ... mismatches. It runs on one thread."""
    cdef _MemoryRecurrence rows = _MemoryRecurrence(pairs, known)
    cdef int64_t a, d, j, unseen = pairs - known
    for j in range(1, known):
        for d in range(unseen + 1):
            rows.seed_step(j, d)
        PyErr_CheckSignals()
    for a in range(unseen // 2 + 1):
        for d in range(a, unseen - a + 1):
            rows.step(a, d)
            PyErr_CheckSignals()
        if progress is not None:
            progress(1 - (1 - 2.0 * a / (unseen + 1)) ** 2)
    return [rows.count(d) for d in range(unseen + 1)]


cdef inline uint64_t _mixed(uint64_t value) noexcept:
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef struct MemoryLink:
    uint32_t older
    uint32_t newer
    bint held


cdef class _MemoryPlayer:
    cdef uint32_t pictures, known, copies, capacity
    cdef uint64_t[4] state
    # The cards that are not remembered, and a ring of those that are, through links[pictures].
    cdef uint32_t* pool
    cdef uint32_t pool_size
    cdef MemoryLink* links
    cdef uint32_t remembered

    def __cinit__(self, uint32_t pairs, uint32_t known, uint32_t copies, uint32_t capacity):
        self.pictures = 2 * pairs // copies
        self.known, self.copies, self.capacity = known, copies, capacity
        self.pool = <uint32_t*>PyMem_Calloc(2 * pairs + 1, sizeof(uint32_t))
        self.links = <MemoryLink*>PyMem_Calloc(self.pictures + 1, sizeof(MemoryLink))
        if self.pool == NULL or self.links == NULL:
            raise MemoryError
        self.links[self.pictures].older = self.links[self.pictures].newer = self.pictures

    def __dealloc__(self):
        PyMem_Free(self.pool)
        PyMem_Free(self.links)

    cdef inline void reseed(self, uint64_t seed, uint64_t stream) noexcept:
        cdef uint64_t golden = 0x9E3779B97F4A7C15ULL
        cdef uint64_t counter = _mixed(seed + golden) + 4 * stream * golden
        cdef int i
        for i in range(4):
            counter += golden
            self.state[i] = _mixed(counter)

    cdef inline uint64_t random_bits(self) noexcept:
        cdef uint64_t* s = self.state
        cdef uint64_t total = s[0] + s[3], shifted = s[1] << 17
        cdef uint64_t bits = (total << 23 | total >> 41) + s[0]
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= shifted
        s[3] = s[3] << 45 | s[3] >> 19
        return bits

    cdef inline uint32_t draw(self) noexcept:
        cdef uint64_t bound = self.pool_size, bits = self.random_bits()
        while bits * bound < bound and bits * bound < (0 - bound) % bound:
            bits = self.random_bits()
        cdef uint64_t place = ((bits >> 32) * bound + (<uint32_t>bits * bound >> 32)) >> 32
        cdef uint32_t card = self.pool[place]
        self.pool_size -= 1
        self.pool[place] = self.pool[self.pool_size]
        return card

    cdef inline void put_back(self, uint32_t card) noexcept:
        self.pool[self.pool_size] = card
        self.pool_size += 1

    cdef inline void remove(self, uint32_t card) noexcept:
        cdef MemoryLink* link = self.links + card
        self.links[link.older].newer = link.newer
        self.links[link.newer].older = link.older
        link.held = False
        self.remembered -= 1

    cdef inline void forget_oldest(self) noexcept:
        cdef uint32_t oldest = self.links[self.pictures].newer
        self.remove(oldest)
        self.put_back(oldest)

    cdef inline void remember(self, uint32_t card) noexcept:
        cdef MemoryLink* link = self.links + card
        link.older, link.newer, link.held = self.links[self.pictures].older, self.pictures, True
        self.links[link.older].newer = self.links[self.pictures].older = card
        self.remembered += 1
        if self.remembered > self.capacity:
            self.forget_oldest()

    cdef Py_ssize_t play(self) noexcept:
        cdef uint32_t card, first, second, _copy
        cdef Py_ssize_t mismatches = 0
        for card in range(self.pictures):
            for _copy in range(self.copies - (card < self.known)):
                self.put_back(card)
        for card in range(self.known):
            self.remember(card)
        while self.pool_size:
            first = self.draw()
            if self.links[first].held:
                self.remove(first)
                continue
            if 0 < self.capacity == self.remembered:
                self.forget_oldest()
            second = self.draw()
            if second == first:
                continue
            mismatches += 1
            self.remember(first)
            if self.links[second].held:
                self.remove(second)
            else:
                self.remember(second)
        return mismatches


def memory_games(pairs, known, copies, capacity, uint64_t rounds, uint64_t seed, threads, progress):
    """How many of `rounds` games had each number of mismatches. It runs on one thread."""
    cdef _MemoryPlayer player = _MemoryPlayer(pairs, known, copies, capacity)
    cdef uint64_t game
    cdef Py_ssize_t mismatches, moves = 0
    cdef dict games = {}
    for game in range(rounds):
        player.reseed(seed, game)
        mismatches = player.play()
        games[mismatches] = games.get(mismatches, 0) + 1
        moves += mismatches + player.pictures + 1
        if moves > 1 << 20:
            moves = 0
            PyErr_CheckSignals()
            if progress is not None:
                progress(<double>game / rounds)
    return games
