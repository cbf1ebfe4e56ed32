#include "slots/tumble/wide_player.hpp"

#include <deque>

#include "slots/screen/avx512.hpp"
#include "slots/tumble/cell_rules.hpp"
#include "slots/tumble/tile_columns.hpp"

namespace pyprobe::slots::tumble {

#if PYPROBE_HAS_AVX2
namespace {

using avx512::Bytes;
using avx512::bytes_of;
using avx512::kLanes;
using avx512::load;
using avx512::pick;
using avx512::store;

// A set of counters takes two bytes, each in a register of its own.
constexpr std::size_t kSetBytes = kMostCounters / 8;
// Credits take four registers, of so many lanes each.
constexpr std::size_t kQuarter = kLanes / 4;
// Neighbouring spins often win the same, and one sum for them all would keep each waiting.
constexpr std::size_t kSumsPerWin = 4;
constexpr std::size_t kDenseWins = kSumsPerWin << 14;

static_assert(kMostColumns == 2 * kLanes && PickedPairs::kMostRows == kLanes);

// One byte of each of some spins, or of each of a reel's columns.
struct alignas(kLanes) Plane : std::array<std::uint8_t, 2 * kLanes> {};

// Fewer than 64 wait here between steps, so there is room for 64 more.
struct Spins {
    explicit Spins(std::size_t bytes_each) : planes(bytes_each) {}

    // Takes out the last 64, or all if there are fewer. Returns their place and a bit for each.
    std::pair<std::size_t, Word> pop() {
        const std::size_t taken = std::min(size, kLanes);
        return {size -= taken, ~Word{0} >> (kLanes - taken)};
    }

    std::vector<Plane> planes;
    std::array<std::uint32_t, 2 * kLanes> won{};
    std::size_t size = 0;
};

PYPROBE_AVX512 __m512i repeated(std::size_t byte) {
    return _mm512_set1_epi8(static_cast<char>(byte));
}

PYPROBE_AVX512 __m512i look_up(const Plane& table, __m512i places) {
    return _mm512_permutex2var_epi8(load(&table[0]), places, load(&table[kLanes]));
}

// The columns that up to 64 halves have on their side's reels.
PYPROBE_AVX512 void spread(Halves halves, std::size_t reels, Bytes* by_reel) {
    static constexpr Bytes kFirstBytes =
        bytes_of([](auto lane) { return lane * sizeof(Half) % 128; });
    const Word present = ~Word{0} >> (kLanes - halves.size());
    std::fill_n(by_reel, reels, Bytes{});
    for (std::size_t first = 0; first < halves.size(); first += kQuarter) {
        const Half* const from = &halves[first];
        const __m512i low = _mm512_maskz_loadu_epi64(static_cast<__mmask8>(present >> first), from);
        const __m512i high =
            _mm512_maskz_loadu_epi64(static_cast<__mmask8>(present >> first >> 8),
                                     from + std::min<std::size_t>(8, halves.size() - first));
        for (std::size_t place = 0; place < reels; ++place) {
            const __m512i places = load(&kFirstBytes) | repeated(place);
            store(&by_reel[place],
                  load(&by_reel[place]) |
                      _mm512_maskz_permutex2var_epi8(Word{0xffff} << first, low, places, high));
        }
    }
}

// The counts of eight counters, for 64 spins: each bit of a byte is a binary digit of one count.
struct SlicedCounts {
    // Adds three one-digit numbers, leaves their lower digit in the first, and returns the carry.
    PYPROBE_AVX512 static __m512i add_into(__m512i& sum, __m512i one, __m512i other) {
        const __m512i carry = _mm512_ternarylogic_epi64(sum, one, other, 0xe8);
        sum = _mm512_ternarylogic_epi64(sum, one, other, 0x96);
        return carry;
    }

    // Counts four cells.
    PYPROBE_AVX512 void add(const Bytes& counters_of_kind, const Plane* cells) {
        const __m512i table = load(&counters_of_kind);
        const __m512i one =
            add_into(digits[0], pick(table, load(cells)), pick(table, load(cells + 1)));
        const __m512i other =
            add_into(digits[0], pick(table, load(cells + 2)), pick(table, load(cells + 3)));
        __m512i carry = add_into(digits[1], one, other);
        for (std::size_t digit = 2; digit < CellRules::kDigits; ++digit) {
            const __m512i next = digits[digit] & carry;
            digits[digit] ^= carry;
            carry = next;
        }
    }

    // The counters that reach their numbers, whose digits are in each byte of `starts`.
    PYPROBE_AVX512 __m512i reaching(const std::array<int, CellRules::kDigits>& starts) const {
        __m512i so_far = _mm512_set1_epi32(-1);
        for (std::size_t digit = 0; digit < CellRules::kDigits; ++digit) {
            // start ? so_far & digit : so_far | digit
            so_far = _mm512_ternarylogic_epi32(so_far, digits[digit],
                                               _mm512_set1_epi32(starts[digit]), 0xd4);
        }
        return so_far;
    }

    PYPROBE_AVX512 __m512i count_of(std::size_t counter) const {
        __m512i counts = _mm512_setzero_si512();
        for (std::size_t digit = 0; digit < CellRules::kDigits; ++digit) {
            const Word lanes =
                _mm512_test_epi8_mask(digits[digit], repeated(std::size_t{1} << counter));
            counts = _mm512_mask_add_epi8(counts, lanes, counts, repeated(std::size_t{1} << digit));
        }
        return counts;
    }

    __m512i digits[CellRules::kDigits];
};

// Spins that have won on the same screen wait in a queue until there are 64, which are paid and
// tumbled together. Those that win again join the next screen's queue.
class WidePlayer final : public Player {
  public:
    WidePlayer(const SpinTables& tables, const CountRules& rules, CellRules cells,
               const Sides& sides, Ledger& ledger);

    void land(const Tile& tile) override;
    PYPROBE_AVX512 void follow(std::size_t screen, Counters removed) override;
    PYPROBE_AVX512 Weight take(const PickedPairs& picked, std::size_t screen, Prize won) override;
    void finish() override;

  private:
    struct WideReel {
        std::array<Plane, CellRules::kMostStops / sizeof(Plane)> strip{};  // Of kinds.
        std::size_t stops = 0;
        std::size_t number = 0;  // In the tables.
        std::size_t first_cell = 0;
        std::size_t end_cell = 0;
    };

    // One byte of a level's sets of counters, four times over.
    struct LevelByte {
        std::array<int, CellRules::kDigits> starts;
        int turned;
    };

    // What four payers win on a level over the one below, by which of them reach it.
    struct alignas(kLanes) PayTable {
        std::array<std::uint32_t, kQuarter> credits;
        std::size_t plane;
        unsigned shift;
    };

    struct Queue {
        Spins spins;
        Word hits = 0;
        std::vector<Word> reached;  // By level and counter, of the spins that have been paid.
    };

    // A spin's planes are the column that each reel landed on, the highest stop that each has
    // shown, its cells' kinds, the payers that it loses, and the counters on each level.
    std::size_t stop_plane(std::size_t reel) const { return reels_.size() + reel; }

    void add_pay_tables();
    PYPROBE_AVX512 void start(std::size_t screen);
    PYPROBE_AVX512 void tumble(const Plane* before, std::size_t from, Plane* after, std::size_t to,
                               __m512i low, __m512i high) const;
    PYPROBE_AVX512 void advance(std::size_t screen);
    PYPROBE_AVX512 void pay(Queue& queue, std::size_t screen, std::size_t first, Word lanes);
    PYPROBE_AVX512 void read(std::size_t screen, Word lanes);
    PYPROBE_AVX512 void end_plainly(Word lanes);
    void end_with_finals(std::size_t screen, Word lanes);
    void count_plain_wins();
    [[noreturn]] void fail(const Spins& spins, std::size_t lane) const;

    const CountRules& rules_;
    CellRules cells_;
    Ledger& ledger_;
    std::array<std::size_t, 2> side_reels_;
    std::vector<WideReel> reels_;  // The left ones, then the right.
    std::size_t removed_plane_ = 0;
    std::size_t level_plane_ = 0;
    std::size_t planes_ = 0;
    std::array<Bytes, kSetBytes> counters_of_kind_{};
    std::vector<std::array<LevelByte, kSetBytes>> levels_;
    std::vector<PayTable> pay_tables_;

    // For each shared screen: the tile's columns on it, and spins of which only the columns are
    // set.
    std::vector<std::vector<Plane>> columns_;
    std::vector<Spins> starting_;
    std::deque<Queue> queues_;
    Spins at_hand_{0};
    std::array<Bytes, kMostCounters> final_counts_{};
    std::array<std::uint32_t, 16 * kLanes> plain_wins_{};
    std::size_t plain_size_ = 0;
    Histogram<1> plain_spins_{kDenseWins};
};

WidePlayer::WidePlayer(const SpinTables& tables, const CountRules& rules, CellRules cells,
                       const Sides& sides, Ledger& ledger)
    : rules_(rules),
      cells_(std::move(cells)),
      ledger_(ledger),
      side_reels_{sides[0].size(), sides[1].size()} {
    planes_ = 2 * tables.reels.size();
    for (const std::vector<std::size_t>& side : sides) {
        for (const std::size_t number : side) {
            const Reel& from = tables.reels[number];
            WideReel& reel = reels_.emplace_back();
            for (const Symbol symbol : from.strip) {
                reel.strip[reel.stops / sizeof(Plane)][reel.stops % sizeof(Plane)] =
                    cells_.kind_of[number][symbol];
                ++reel.stops;
            }
            reel.number = number;
            reel.first_cell = planes_;
            reel.end_cell = planes_ += std::ranges::max(from.heights, {}, &Height::rows).rows;
        }
    }
    // Cells are counted in fours, so blank ones fill up the last.
    removed_plane_ = planes_ + (reels_[0].first_cell - planes_) % 4;
    level_plane_ = removed_plane_ + kSetBytes;
    planes_ = level_plane_ + kSetBytes * cells_.levels.size();
    levels_.resize(cells_.levels.size());
    for (std::size_t byte = 0; byte < kSetBytes; ++byte) {
        const auto byte_of = [&](Counters set) {
            return static_cast<std::uint8_t>(set >> 8 * byte);
        };
        const auto fourfold = [&](Counters set) {
            return static_cast<int>(byte_of(set) * 0x01010101U);
        };
        std::ranges::transform(cells_.kinds, counters_of_kind_[byte].begin(), byte_of);
        for (std::size_t level = 0; level < levels_.size(); ++level) {
            std::ranges::transform(cells_.levels[level].starts, levels_[level][byte].starts.begin(),
                                   fourfold);
            levels_[level][byte].turned = fourfold(cells_.levels[level].turned);
        }
    }
    add_pay_tables();
    columns_.assign(kMostSharedScreens, std::vector<Plane>(removed_plane_));
    starting_.assign(kMostSharedScreens, Spins(reels_.size()));
    at_hand_ = Spins(planes_);
}

// A prize that falls from one level to the next wraps round, and so does the sum.
void WidePlayer::add_pay_tables() {
    const auto credits = [&](std::size_t level, std::size_t payer) {
        return static_cast<std::uint32_t>(cells_.levels[level].wins[payer].prize.credits);
    };
    for (std::size_t level = 0; level < levels_.size(); ++level) {
        for (unsigned first = 0; first < rules_.payers(); first += 4) {
            PayTable table{{}, level_plane_ + kSetBytes * level + first / 8, first % 8};
            for (std::size_t some = 0; some < table.credits.size(); ++some) {
                for_each_bit(some << first & rules_.all_payers(), [&](std::size_t payer) {
                    if (level + 1 >= rules_[payer].tier_starts.size()) return;
                    table.credits[some] +=
                        credits(level, payer) - (level > 0 ? credits(level - 1, payer) : 0);
                });
            }
            if (std::ranges::max(table.credits) > 0) pay_tables_.push_back(table);
        }
    }
}

void WidePlayer::land(const Tile& tile) {
    std::vector<Plane>& planes = columns_[0];
    for (std::size_t index = 0; index < reels_.size(); ++index) {
        const WideReel& reel = reels_[index];
        for (std::size_t at = 0; const Column& column : tile.reels[reel.number]) {
            planes[stop_plane(index)][at] = static_cast<std::uint8_t>(column.stop);
            for (std::size_t row = 0; row < reel.end_cell - reel.first_cell; ++row) {
                planes[reel.first_cell + row][at] =
                    row < column.rows ? cells_.kind_of[reel.number][column.cells[row]] : 0;
            }
            ++at;
        }
    }
}

PYPROBE_AVX512 void WidePlayer::follow(std::size_t screen, Counters removed) {
    if (starting_[screen + 1].size > 0) start(screen + 1);
    for (std::size_t first = 0; first < kMostColumns; first += kLanes) {
        tumble(columns_[screen].data(), first, columns_[screen + 1].data(), first,
               repeated(removed), repeated(removed >> 8));
    }
}

PYPROBE_AVX512 Weight WidePlayer::take(const PickedPairs& picked, std::size_t screen, Prize won) {
    Bytes words_in_use{};
    for (std::size_t row = 0; row < picked.rows.size(); ++row) {
        words_in_use[row] =
            _mm512_test_epi64_mask(load(&picked.bits[row]), load(&picked.bits[row]));
    }
    std::array<Bytes, kMaxReels> by_reel;
    std::array<Bytes*, 2> by_side{by_reel.data(), by_reel.data() + side_reels_[0]};
    spread(picked.rows, side_reels_[picked.row_side], by_side[picked.row_side]);
    // For each side, the places of the pairs' halves among the 64 rows or lanes.
    std::array<std::array<std::uint8_t, kLanes*(kLanes + 1)>, 2> places;
    std::uint8_t* const row_places = places[picked.row_side].data();
    std::uint8_t* const lane_places = places[1 - picked.row_side].data();
    Spins& spins = starting_[screen];
    Word taken = 0;
    for (std::size_t word = 0; kLanes * word < picked.lanes.size(); ++word) {
        std::size_t pairs = 0;
        for (Word rows =
                 _mm512_test_epi8_mask(load(&words_in_use), repeated(std::size_t{1} << word));
             rows != 0; rows &= rows - 1) {
            const auto row = static_cast<std::size_t>(std::countr_zero(rows));
            const Word lanes = picked.bits[row].words[word];
            store(row_places + pairs, repeated(row));
            store(lane_places + pairs,
                  _mm512_maskz_compress_epi8(lanes, load(&avx512::kLaneNumbers)));
            pairs += count(lanes);
        }
        if (pairs == 0) continue;
        taken += pairs;
        const Halves lanes = picked.lanes.subspan(kLanes * word);
        spread(lanes.first(std::min(kLanes, lanes.size())), side_reels_[1 - picked.row_side],
               by_side[1 - picked.row_side]);
        for (std::size_t first = 0; first < pairs; first += kLanes) {
            const std::size_t size = spins.size;
            for (std::size_t reel = 0; reel < reels_.size(); ++reel) {
                const __m512i halves = load(&places[reel < side_reels_[0] ? 0 : 1][first]);
                store(&spins.planes[reel][size], pick(load(&by_reel[reel]), halves));
            }
            for (std::size_t lane = 0; lane < kLanes; lane += kQuarter) {
                store(&spins.won[size + lane], _mm512_set1_epi32(static_cast<int>(won.credits)));
            }
            spins.size += std::min(kLanes, pairs - first);
            if (spins.size >= kLanes) start(screen);
        }
    }
    return Weight(taken);
}

// Looks up the cells of the spins that start on a screen, and reads it.
PYPROBE_AVX512 void WidePlayer::start(std::size_t screen) {
    Spins& spins = starting_[screen];
    const auto [first, lanes] = spins.pop();
    const Plane* const columns = columns_[screen].data();
    Plane* const planes = at_hand_.planes.data();
    for (std::size_t reel = 0, reels = reels_.size(); reel < reels; ++reel) {
        const __m512i landed = load(&spins.planes[reel][first]);
        store(&planes[reel], landed);
        store(&planes[reels + reel], look_up(columns[reels + reel], landed));
        for (std::size_t cell = reels_[reel].first_cell, end = reels_[reel].end_cell; cell < end;
             ++cell) {
            store(&planes[cell], look_up(columns[cell], landed));
        }
    }
    for (std::size_t lane = 0; lane < kLanes; lane += kQuarter) {
        store(&at_hand_.won[lane], load(&spins.won[first + lane]));
    }
    read(screen, lanes);
    for (; queues_[screen].spins.size >= kLanes; ++screen) advance(screen);
}

// Replaces the cells that add to a counter of the set whose bytes are `low` and `high`.
PYPROBE_AVX512 void WidePlayer::tumble(const Plane* before, std::size_t from, Plane* after,
                                       std::size_t to, __m512i low, __m512i high) const {
    const __m512i low_counters = load(&counters_of_kind_[0]);
    const __m512i high_counters = load(&counters_of_kind_[1]);
    for (std::size_t index = 0, reels = reels_.size(); index < reels; ++index) {
        const WideReel& reel = reels_[index];
        const __m512i last = repeated(reel.stops - 1);
        const bool is_long = reel.stops > sizeof(Plane);
        __m512i stops = load(&before[reels + index][from]);
        for (std::size_t cell = reel.first_cell, end = reel.end_cell; cell < end; ++cell) {
            const __m512i kinds = load(&before[cell][from]);
            const __m512i hit =
                (pick(low_counters, kinds) & low) | (pick(high_counters, kinds) & high);
            const Word gone = _mm512_test_epi8_mask(hit, hit);
            stops = _mm512_min_epu8(_mm512_mask_sub_epi8(stops, gone, stops, repeated(1)), last);
            __m512i fallen = look_up(reel.strip[0], stops);
            if (is_long) {
                fallen = _mm512_mask_blend_epi8(_mm512_movepi8_mask(stops), fallen,
                                                look_up(reel.strip[1], stops));
            }
            store(&after[cell][to], _mm512_mask_blend_epi8(gone, kinds, fallen));
        }
        store(&after[reels + index][to], stops);
        store(&after[index][to], load(&before[index][from]));
    }
}

// Takes spins from a screen's queue to the next screen.
PYPROBE_AVX512 void WidePlayer::advance(std::size_t screen) {
    Queue& queue = queues_[screen];
    const auto [first, lanes] = queue.spins.pop();
    if (screen + 1 == kMaxScreens) fail(queue.spins, first);
    pay(queue, screen, first, lanes);
    const Plane* const planes = queue.spins.planes.data();
    tumble(planes, first, at_hand_.planes.data(), 0, load(&planes[removed_plane_][first]),
           load(&planes[removed_plane_ + 1][first]));
    read(screen + 1, lanes);
}

PYPROBE_AVX512 void WidePlayer::pay(Queue& queue, std::size_t screen, std::size_t first,
                                    Word lanes) {
    static constexpr Bytes kOneBit = bytes_of([](auto i) { return 1U << i % 8; });
    static constexpr Bytes kByBit = bytes_of([](auto i) { return i % 8 * 8 + i / 8; });
    const Plane* const planes = queue.spins.planes.data();
    queue.hits += count(lanes);
    Word* reached = queue.reached.data();
    for (std::size_t plane = level_plane_, end = planes_; plane < end; ++plane, reached += 8) {
        // The affine step and the permutation give each counter's 64 bits a word.
        const __m512i sets = _mm512_maskz_loadu_epi8(lanes, &planes[plane][first]);
        const __m512i by_counter =
            pick(_mm512_gf2p8affine_epi64_epi8(load(&kOneBit), sets, 0), load(&kByBit));
        store(reached, load(reached) + _mm512_popcnt_epi64(by_counter));
    }
    using Credits = std::uint32_t __attribute__((vector_size(kLanes)));
    Credits sums[4]{};
    for (const PayTable& table : pay_tables_) {
        for (std::size_t quarter = 0; quarter < 4; ++quarter) {
            const auto* const sets =
                reinterpret_cast<const __m128i*>(&planes[table.plane][first + kQuarter * quarter]);
            const auto some = reinterpret_cast<Credits>(
                                  _mm512_maskz_cvtepu8_epi32(0xffff, _mm_loadu_si128(sets))) >>
                              table.shift;
            sums[quarter] += reinterpret_cast<Credits>(_mm512_maskz_permutexvar_epi32(
                0xffff, reinterpret_cast<__m512i>(some), load(&table.credits)));
        }
    }
    const auto factor = static_cast<std::uint32_t>(ledger_.multiplier(screen));
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        const auto before =
            reinterpret_cast<Credits>(load(&queue.spins.won[first + kQuarter * quarter]));
        store(&at_hand_.won[kQuarter * quarter],
              reinterpret_cast<__m512i>(before + sums[quarter] * factor));
    }
}

// Ends the spins at hand that lose on this screen, and puts the others in its queue.
PYPROBE_AVX512 void WidePlayer::read(std::size_t screen, Word lanes) {
    Plane* const planes = at_hand_.planes.data();
    Word winners = 0;
    Word with_finals = ledger_.plain_at_zero() ? 0 : lanes;
    for (std::size_t byte = 0; byte < kSetBytes; ++byte) {
        SlicedCounts counts{};
        for (std::size_t cell = reels_[0].first_cell, end = removed_plane_; cell < end; cell += 4) {
            counts.add(counters_of_kind_[byte], &planes[cell]);
        }
        __m512i removed = _mm512_setzero_si512();
        Plane* const first_level = &planes[level_plane_ + byte];
        for (Plane* plane = first_level; const auto& level : levels_) {
            const __m512i reached = counts.reaching(level[byte].starts);
            removed ^= reached & _mm512_set1_epi32(level[byte].turned);
            store(plane, reached);
            plane += kSetBytes;
        }
        store(&planes[removed_plane_ + byte], removed);
        winners |= _mm512_test_epi8_mask(removed, removed);
        const Counters finals = rules_.all_finals() >> 8 * byte & 0xff;
        with_finals |= _mm512_test_epi8_mask(load(first_level), repeated(finals));
        for (Counters rest = finals; rest != 0; rest &= rest - 1) {
            const auto counter = static_cast<std::size_t>(std::countr_zero(rest));
            store(&final_counts_[8 * byte + counter], counts.count_of(counter));
        }
    }
    winners &= lanes;

    while (queues_.size() <= screen) {
        queues_.push_back({Spins(planes_), 0, std::vector<Word>(levels_.size() * kMostCounters)});
    }
    Spins& queued = queues_[screen].spins;
    Plane* const to = queued.planes.data();
    std::size_t size = queued.size;
    for (std::size_t plane = 0, end = planes_; plane < end; ++plane) {
        store(&to[plane][size], _mm512_maskz_compress_epi8(winners, load(&planes[plane])));
    }
    for (std::size_t lane = 0; lane < kLanes; lane += kQuarter) {
        const auto some = static_cast<__mmask16>(winners >> lane);
        store(&queued.won[size], _mm512_maskz_compress_epi32(some, load(&at_hand_.won[lane])));
        size += count(Word{some});
    }
    queued.size = size;
    end_plainly(lanes & ~winners & ~with_finals);
    end_with_finals(screen, lanes & ~winners & with_finals);
}

PYPROBE_AVX512 void WidePlayer::end_plainly(Word lanes) {
    if (plain_size_ + kLanes > plain_wins_.size()) count_plain_wins();
    std::size_t size = plain_size_;
    for (std::size_t lane = 0; lane < kLanes; lane += kQuarter) {
        const auto some = static_cast<__mmask16>(lanes >> lane);
        store(&plain_wins_[size], _mm512_maskz_compress_epi32(some, load(&at_hand_.won[lane])));
        size += count(Word{some});
    }
    plain_size_ = size;
}

void WidePlayer::count_plain_wins() {
    Histogram<1>::Adder<false> adder(plain_spins_);
    for (std::size_t at = 0, size = std::exchange(plain_size_, 0); at < size; ++at) {
        ++adder.at(kSumsPerWin * plain_wins_[at] + at % kSumsPerWin).words[0];
    }
}

void WidePlayer::end_with_finals(std::size_t screen, Word lanes) {
    for_each_bit(lanes, [&](std::size_t lane) {
        Word key = 0;
        for (std::size_t counter = rules_.first_final(); counter < rules_.size(); ++counter) {
            key += rules_[counter].keys[final_counts_[counter][lane]];
        }
        ledger_.end({at_hand_.won[lane], 0}, screen, key, Weight(1));
    });
}

void WidePlayer::fail(const Spins& spins, std::size_t lane) const {
    std::array<Half, 2> halves{};
    for (std::size_t side = 0, reel = 0; side < 2; ++side) {
        for (std::size_t place = 0; place < side_reels_[side]; ++place) {
            halves[side][place] = spins.planes[reel++][lane];
        }
    }
    throw FaultyPair(halves);
}

void WidePlayer::finish() {
    for (std::size_t screen = 0; screen < starting_.size(); ++screen) {
        if (starting_[screen].size > 0) start(screen);
    }
    for (std::size_t screen = 0; screen < queues_.size(); ++screen) {
        Queue& queue = queues_[screen];
        while (queue.spins.size > 0) {
            advance(screen);
            for (std::size_t next = screen + 1; queues_[next].spins.size >= kLanes; ++next)
                advance(next);
        }
        if (queue.hits > 0) ledger_.add_hits(screen, Weight(queue.hits));
        for (std::size_t payer = 0; payer < rules_.payers(); ++payer) {
            for (std::size_t level = levels_.size(), higher = 0; level-- > 0;) {
                const Word reached = queue.reached[level * kMostCounters + payer];
                const Outcome::Paid& win = cells_.levels[level].wins[payer];
                if (reached > higher && win.prize.wins()) {
                    ledger_.add_win(screen, win, ledger_.multiplier(screen),
                                    Weight(reached - higher));
                }
                higher = reached;
            }
        }
    }
    queues_.clear();
    count_plain_wins();
    plain_spins_.drain([&](Word key, const Wide<1>& spins) {
        ledger_.end({key / kSumsPerWin, 0}, 0, 0, Weight(spins.words[0]));
    });
}

}  // namespace
#endif

std::unique_ptr<Player> wide_player([[maybe_unused]] const SpinTables& tables,
                                    [[maybe_unused]] const CountRules& rules,
                                    [[maybe_unused]] const Sides& sides,
                                    [[maybe_unused]] Ledger& ledger, [[maybe_unused]] Simd simd) {
#if PYPROBE_HAS_AVX2
    if (simd != Simd::kAvx512) return nullptr;
    if (std::optional<CellRules> cells = CellRules::of(tables, rules)) {
        return std::make_unique<WidePlayer>(tables, rules, std::move(*cells), sides, ledger);
    }
#endif
    return nullptr;
}

}  // namespace pyprobe::slots::tumble
