#include "slots/tumble/wide_player.hpp"

#include <utility>

#include "slots/tumble/cell_rules.hpp"
#include "slots/tumble/sliced_counts.hpp"
#include "slots/tumble/tile_columns.hpp"

namespace pyprobe::slots::tumble {

#if PYPROBE_HAS_AVX2
namespace wide {

namespace {

// A set of counters takes two bytes, each in a register of its own.
constexpr std::size_t kSetBytes = kMostCounters / 8;
// Neighbouring spins often win the same, and one sum for them all would keep each waiting.
constexpr std::size_t kSumsPerWin = 4;
constexpr std::size_t kDenseWins = kSumsPerWin << 14;

static_assert(kMostColumns == 2 * kLanes && PickedPairs::kMostRows == kLanes);

PYPROBE_AVX512 __m512i look_up(const Bytes& low, const Bytes& high, __m512i places) {
    return _mm512_permutex2var_epi8(load(&low), places, load(&high));
}

// Writes the columns of up to 64 halves, a plane for each of their side's reels.
PYPROBE_AVX512 void spread(Halves halves, std::size_t reels, Bytes* by_reel) {
    static constexpr Bytes kFirstBytes =
        bytes_of([](auto lane) { return lane * sizeof(Half) % 128; });
    const Word present = first_lanes(halves.size());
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
        std::array<Bytes, CellRules::kMostStops / kLanes> strip{};  // Of kinds.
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

    // What is kept for each screen.
    struct Step {
        Queue winners;
        std::uint32_t multiplier;
        // Of the spins that have been paid: all, and those that reach each level of each counter.
        Word hits;
        std::vector<Word> reached;
    };

    // A spin's planes are the column that each reel landed on, the highest stop that each has
    // shown, its cells' kinds, the payers that it loses, and the counters on each level.
    std::size_t stop_plane(std::size_t reel) const { return reels_.size() + reel; }

    void add_pay_tables();
    PYPROBE_AVX512 void start(std::size_t screen, Word lanes);
    PYPROBE_AVX512 void play(std::size_t screen, Word lanes);
    PYPROBE_AVX512 bool read(std::size_t screen, Word lanes);
    PYPROBE_AVX512 void pay(Step& step, Word lanes);
    PYPROBE_AVX512 void tumble(Bytes* planes, __m512i low, __m512i high) const;
    void end_with_finals(std::size_t screen, Word lanes);
    void count_plain_wins();
    void credit(std::size_t screen);
    [[noreturn]] void fail() const;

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

    // For each shared screen: the planes of the tile's first 64 columns on it and of the rest, and
    // the spins to start there, of which only the columns are known.
    std::array<std::array<std::vector<Bytes>, 2>, kMostSharedScreens> columns_;
    std::vector<Queue> starting_;
    std::vector<Step> steps_;
    Spins at_hand_;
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
                reel.strip[reel.stops / kLanes][reel.stops % kLanes] =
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
    columns_[0].fill(std::vector<Bytes>(removed_plane_));
    starting_.assign(kMostSharedScreens, Queue(reels_.size()));
    at_hand_.planes.resize(planes_);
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
    for (std::size_t index = 0; index < reels_.size(); ++index) {
        const WideReel& reel = reels_[index];
        for (std::size_t at = 0; const Column& column : tile.reels[reel.number]) {
            std::vector<Bytes>& planes = columns_[0][at / kLanes];
            planes[stop_plane(index)][at % kLanes] = static_cast<std::uint8_t>(column.stop);
            for (std::size_t row = 0; row < reel.end_cell - reel.first_cell; ++row) {
                planes[reel.first_cell + row][at % kLanes] =
                    row < column.rows ? cells_.kind_of[reel.number][column.cells[row]] : 0;
            }
            ++at;
        }
    }
}

PYPROBE_AVX512 void WidePlayer::follow(std::size_t screen, Counters removed) {
    Queue& starting = starting_[screen + 1];
    if (!starting.empty()) start(screen + 1, starting.release(at_hand_));
    for (std::vector<Bytes>& planes : columns_[screen + 1] = columns_[screen]) {
        tumble(planes.data(), repeated(removed), repeated(removed >> 8));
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
            pairs += slots::count(lanes);
        }
        if (pairs == 0) continue;
        taken += pairs;
        const Halves lanes = picked.lanes.subspan(kLanes * word);
        spread(lanes.first(std::min(kLanes, lanes.size())), side_reels_[1 - picked.row_side],
               by_side[1 - picked.row_side]);
        for (std::size_t first = 0; first < pairs; first += kLanes) {
            for (std::size_t reel = 0; reel < reels_.size(); ++reel) {
                const __m512i halves = load(&places[reel < side_reels_[0] ? 0 : 1][first]);
                store(&at_hand_.planes[reel], pick(load(&by_reel[reel]), halves));
            }
            at_hand_.won.fill(static_cast<std::uint32_t>(won.credits));
            if (starting_[screen].gather(at_hand_, first_lanes(std::min(kLanes, pairs - first)))) {
                start(screen, ~Word{0});
            }
        }
    }
    return Weight(taken);
}

// Looks up the cells of the spins at hand, from their columns, and plays them.
PYPROBE_AVX512 void WidePlayer::start(std::size_t screen, Word lanes) {
    const Bytes* const low = columns_[screen][0].data();
    const Bytes* const high = columns_[screen][1].data();
    Bytes* const planes = at_hand_.planes.data();
    for (std::size_t reel = 0, reels = reels_.size(); reel < reels; ++reel) {
        const __m512i landed = load(&planes[reel]);
        const std::size_t stops = stop_plane(reel);
        store(&planes[stops], look_up(low[stops], high[stops], landed));
        for (std::size_t cell = reels_[reel].first_cell, end = reels_[reel].end_cell; cell < end;
             ++cell) {
            store(&planes[cell], look_up(low[cell], high[cell], landed));
        }
    }
    if (read(screen, lanes)) play(screen, ~Word{0});
}

// Takes the spins at hand, which have won on this screen, as far as there are 64 winners.
PYPROBE_AVX512 void WidePlayer::play(std::size_t screen, Word lanes) {
    Bytes* const planes = at_hand_.planes.data();
    for (;; lanes = ~Word{0}) {
        if (screen + 1 == kMaxScreens) fail();
        pay(steps_[screen], lanes);
        tumble(planes, load(&planes[removed_plane_]), load(&planes[removed_plane_ + 1]));
        if (!read(++screen, lanes)) return;
    }
}

// Replaces the cells that add to a counter of the set whose bytes are `low` and `high`.
PYPROBE_AVX512 void WidePlayer::tumble(Bytes* planes, __m512i low, __m512i high) const {
    const __m512i low_counters = load(&counters_of_kind_[0]);
    const __m512i high_counters = load(&counters_of_kind_[1]);
    for (Bytes* highest = planes + stop_plane(0); const WideReel& reel : reels_) {
        const __m512i last = repeated(reel.stops - 1);
        const bool is_long = reel.stops > 2 * kLanes;
        __m512i stops = load(highest);
        for (std::size_t cell = reel.first_cell, end = reel.end_cell; cell < end; ++cell) {
            const __m512i kinds = load(&planes[cell]);
            const __m512i hit =
                (pick(low_counters, kinds) & low) | (pick(high_counters, kinds) & high);
            const Word gone = _mm512_test_epi8_mask(hit, hit);
            stops = _mm512_min_epu8(_mm512_mask_sub_epi8(stops, gone, stops, repeated(1)), last);
            __m512i fallen = look_up(reel.strip[0], reel.strip[1], stops);
            if (is_long) {
                fallen = _mm512_mask_blend_epi8(_mm512_movepi8_mask(stops), fallen,
                                                look_up(reel.strip[2], reel.strip[3], stops));
            }
            store(&planes[cell], _mm512_mask_blend_epi8(gone, kinds, fallen));
        }
        store(highest++, stops);
    }
}

PYPROBE_AVX512 void WidePlayer::pay(Step& step, Word lanes) {
    static constexpr Bytes kOneBit = bytes_of([](auto i) { return 1U << i % 8; });
    static constexpr Bytes kByBit = bytes_of([](auto i) { return i % 8 * 8 + i / 8; });
    const Bytes* const planes = at_hand_.planes.data();
    step.hits += slots::count(lanes);
    Word* reached = step.reached.data();
    for (std::size_t plane = level_plane_, end = planes_; plane < end; ++plane, reached += 8) {
        // The affine step and the permutation give each counter's 64 bits a word.
        const __m512i sets = _mm512_maskz_loadu_epi8(lanes, &planes[plane]);
        const __m512i by_counter =
            pick(_mm512_gf2p8affine_epi64_epi8(load(&kOneBit), sets, 0), load(&kByBit));
        store(reached, load(reached) + _mm512_popcnt_epi64(by_counter));
    }
    using Credits = std::uint32_t __attribute__((vector_size(kLanes)));
    Credits sums[4]{};
    for (const PayTable& table : pay_tables_) {
        for (std::size_t quarter = 0; quarter < 4; ++quarter) {
            const auto* const sets =
                reinterpret_cast<const __m128i*>(&planes[table.plane][kQuarter * quarter]);
            const auto some = reinterpret_cast<Credits>(
                                  _mm512_maskz_cvtepu8_epi32(0xffff, _mm_loadu_si128(sets))) >>
                              table.shift;
            sums[quarter] += reinterpret_cast<Credits>(_mm512_maskz_permutexvar_epi32(
                0xffff, reinterpret_cast<__m512i>(some), load(&table.credits)));
        }
    }

    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        const auto before = reinterpret_cast<Credits>(load(&at_hand_.won[kQuarter * quarter]));
        store(&at_hand_.won[kQuarter * quarter],
              reinterpret_cast<__m512i>(before + sums[quarter] * step.multiplier));
    }
}

// Ends the spins at hand that lose on this screen, and queues the others. True if 64 winners
// are then at hand.
PYPROBE_AVX512 bool WidePlayer::read(std::size_t screen, Word lanes) {
    Bytes* const planes = at_hand_.planes.data();
    Word winners = 0;
    Word with_finals = ledger_.plain_at_zero() ? 0 : lanes;
    for (std::size_t byte = 0; byte < kSetBytes; ++byte) {
        SlicedCounts counts{};
        for (std::size_t cell = reels_[0].first_cell, end = removed_plane_; cell < end; cell += 4) {
            counts.add(counters_of_kind_[byte], &planes[cell]);
        }
        __m512i removed = _mm512_setzero_si512();
        Bytes* const first_level = &planes[level_plane_ + byte];
        for (Bytes* plane = first_level; const auto& level : levels_) {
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
    const Word losers = lanes & ~winners;
    if (losers != 0) {
        if (plain_size_ + kLanes > plain_wins_.size()) count_plain_wins();
        copy_wins(at_hand_, losers & ~with_finals, &plain_wins_[plain_size_]);
        plain_size_ += slots::count(losers & ~with_finals);
        end_with_finals(screen, losers & with_finals);
    }
    while (steps_.size() <= screen) {
        steps_.push_back({Queue(planes_),
                          static_cast<std::uint32_t>(ledger_.multiplier(steps_.size())), 0,
                          std::vector<Word>(levels_.size() * kMostCounters)});
    }
    return steps_[screen].winners.gather(at_hand_, lanes & winners);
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

void WidePlayer::fail() const {
    std::array<Half, 2> halves{};
    for (std::size_t side = 0, reel = 0; side < 2; ++side) {
        for (std::size_t place = 0; place < side_reels_[side]; ++place) {
            halves[side][place] = at_hand_.planes[reel++][0];
        }
    }
    throw FaultyPair(halves);
}

// Moves a screen's wins to the ledger.
void WidePlayer::credit(std::size_t screen) {
    const Step& step = steps_[screen];
    if (step.hits > 0) ledger_.add_hits(screen, Weight(step.hits));
    for (std::size_t payer = 0; payer < rules_.payers(); ++payer) {
        Word higher = 0;
        for (std::size_t level = levels_.size(); level-- > 0;) {
            const Word reached = step.reached[level * kMostCounters + payer];
            const Outcome::Paid& win = cells_.levels[level].wins[payer];
            if (reached > higher && win.prize.wins()) {
                ledger_.add_win(screen, win, step.multiplier, Weight(reached - higher));
            }
            higher = reached;
        }
    }
}

void WidePlayer::finish() {
    for (std::size_t screen = 0; screen < starting_.size(); ++screen) {
        if (!starting_[screen].empty()) start(screen, starting_[screen].release(at_hand_));
    }
    for (std::size_t screen = 0; screen < steps_.size(); ++screen) {
        Queue& winners = steps_[screen].winners;
        if (!winners.empty()) play(screen, winners.release(at_hand_));
        credit(screen);
    }
    steps_.clear();
    count_plain_wins();
    plain_spins_.drain([&](Word key, const Wide<1>& spins) {
        ledger_.end({key / kSumsPerWin, 0}, 0, 0, Weight(spins.words[0]));
    });
}

}  // namespace

}  // namespace wide
#endif

std::unique_ptr<Player> wide_player([[maybe_unused]] const SpinTables& tables,
                                    [[maybe_unused]] const CountRules& rules,
                                    [[maybe_unused]] const Sides& sides,
                                    [[maybe_unused]] Ledger& ledger, [[maybe_unused]] Simd simd) {
#if PYPROBE_HAS_AVX2
    if (simd != Simd::kAvx512) return nullptr;
    if (std::optional<CellRules> cells = CellRules::of(tables, rules)) {
        return std::make_unique<wide::WidePlayer>(tables, rules, std::move(*cells), sides, ledger);
    }
#endif
    return nullptr;
}

}  // namespace pyprobe::slots::tumble
