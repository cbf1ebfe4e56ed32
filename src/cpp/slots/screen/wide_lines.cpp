#include <cstring>

#include "slots/screen/avx512.hpp"
#include "slots/screen/layout.hpp"
#include "slots/screen/line_rules.hpp"
#include "slots/screen/wide_player.hpp"

namespace pyprobe::slots {

#if PYPROBE_HAS_AVX2
namespace {

using avx512::Bytes;
using avx512::bytes_of;
using avx512::kLaneNumbers;
using avx512::kLanes;
using avx512::load;
using avx512::pick;
using avx512::store;

// A line's code has two symbols to each of three bytes, and a fourth byte names its lane.
constexpr std::size_t kMostSymbols = 16;
constexpr std::size_t kMostReels = 6;
// The cells that a spin loses are the bits of one 32-bit number.
constexpr std::size_t kMostCells = 32;
// A byte names a line, a lane, a place on a strip or an entry of a table.
constexpr std::size_t kByteValues = 256;
// With it no sum of small wins can pass kMaxCredits: 2¹⁶ credits, 2⁸ lines, 2¹⁰ screens.
constexpr Word kLargestFactor = 1 << 20;

static_assert(Batch::kCapacity == kByteValues);

// A byte for each spin, with room for a whole register to be stored after the last.
struct alignas(kLanes) Lanes : std::array<std::uint8_t, Batch::kCapacity + kLanes> {};

// Up to 256 bytes, in which 64 lanes look up at once.
class Table {
  public:
    void push_back(std::size_t entry) { entries_[size_++] = static_cast<std::uint8_t>(entry); }

    PYPROBE_AVX512 __m512i at(__m512i places) const {
        if (size_ <= kLanes) return pick(load(&entries_[0]), places);
        const __m512i low =
            _mm512_permutex2var_epi8(load(&entries_[0]), places, load(&entries_[64]));
        if (size_ <= 2 * kLanes) return low;
        const __m512i high =
            _mm512_permutex2var_epi8(load(&entries_[128]), places, load(&entries_[192]));
        return _mm512_mask_blend_epi8(_mm512_movepi8_mask(places), low, high);
    }

  private:
    alignas(kLanes) std::array<std::uint8_t, kByteValues> entries_{};
    std::size_t size_ = 0;
};

PYPROBE_AVX512 __m512i everywhere(std::size_t byte) {
    return _mm512_set1_epi8(static_cast<char>(byte));
}

// One byte of each of 64 numbers.
PYPROBE_AVX512 __m512i byte_of_each(const std::uint32_t* numbers, std::size_t byte) {
    static constexpr Bytes kLowest = bytes_of([](auto lane) { return lane % 32 * 4; });
    const __m512i places = _mm512_add_epi8(load(&kLowest), everywhere(byte));
    const __m512i low = _mm512_permutex2var_epi8(load(numbers), places, load(numbers + 16));
    const __m512i high = _mm512_permutex2var_epi8(load(numbers + 32), places, load(numbers + 48));
    return _mm512_mask_blend_epi64(0xf0, low, high);
}

struct Pair {
    __m512i low;
    __m512i high;
};

// The bytes of both in turn.
PYPROBE_AVX512 Pair riffled(__m512i first, __m512i second) {
    static constexpr Bytes kLow = bytes_of([](auto i) { return i % 2 * kLanes + i / 2; });
    static constexpr Bytes kHigh = bytes_of([](auto i) { return kLow[i] + kLanes / 2; });
    return {_mm512_permutex2var_epi8(first, load(&kLow), second),
            _mm512_permutex2var_epi8(first, load(&kHigh), second)};
}

// Loading one takes no vector unit, as spreading a number would.
constexpr auto kSixteenOfEach = [] {
    std::array<std::array<std::uint8_t, 16>, kByteValues> rows{};
    for (std::size_t byte = 0; byte < kByteValues; ++byte)
        rows[byte].fill(static_cast<std::uint8_t>(byte));
    return rows;
}();

// The windows of one reel's columns.
struct ReelColumns {
    explicit ReelColumns(std::vector<Window> listed) : windows(std::move(listed)) {
        if (windows.size() > kByteValues) return;
        rows.resize(windows[0].rows());
        for (const Window& window : windows) {
            for (std::size_t row = 0; row < rows.size(); ++row)
                rows[row].push_back(window.cells[row]);
            tops.push_back(window.top());
        }
    }

    std::vector<Window> windows;
    std::vector<Table> rows;  // Empty if the columns are too many for tables.
    Table tops;
};

class WideLines final : public WidePlayer {
  public:
    explicit WideLines(const ColumnFilter& filter);

    PYPROBE_AVX512 __attribute__((flatten)) void play(const Batch& batch,
                                                      PerSpin<Prize>& prizes) override {
        size_ = batch.size;
        for (std::size_t first = 0; first < size_; first += kLanes) {
            store(&spins_[first], _mm512_add_epi8(load(&kLaneNumbers), everywhere(first)));
        }
        for (std::size_t spin = 0; spin < size_; spin += 4) store(&prizes[spin], __m512i{});
        prizes_ = prizes.data();
        others_.clear();
        land(batch, landed_);
        if (cascades_) {
            play_cascades();
        } else {
            pay_scatters<false>(1);
            if (!covered_.empty()) land(batch, covered_);
            pay_lines<false>(1);
        }
        for (const auto& [spin, prize] : others_) add(prizes[spin], prize);
    }

  private:
    struct Tests {
        std::array<std::size_t, 3> reels;
        std::array<Plane, 3> planes;
        std::vector<std::array<std::uint16_t, 3>> places;  // By line, the distances of its rows.
    };

    struct ScatterCount {
        const Scatter* scatter;
        Plane sizes;  // What a cell with each symbol adds.
        std::vector<std::size_t> cells;
        std::size_t least;
    };

    Word valid_from(std::size_t first) const {
        return size_ - first >= kLanes ? ~Word{0} : (Word{1} << (size_ - first)) - 1;
    }

    PYPROBE_AVX512 void land(const Batch& batch, const std::vector<ReelColumns>& reels) {
        for (std::size_t reel = 0; reel < reels.size(); ++reel) {
            const ReelColumns& from = reels[reel];
            const std::uint32_t* const columns = batch.columns[reel].data();
            if (from.rows.empty()) {
                for (std::size_t first = 0; first < size_; first += kLanes) {
                    land_from_windows(reel, first, from.windows.data(), columns + first);
                }
                continue;
            }
            // All four registers, whatever the batch's size.
            const __m512i a = byte_of_each(columns, 0), b = byte_of_each(columns + kLanes, 0);
            const __m512i c = byte_of_each(columns + 2 * kLanes, 0);
            const __m512i d = byte_of_each(columns + 3 * kLanes, 0);
            const auto look_up = [&](const Table& table, Lanes& lanes) PYPROBE_AVX512 {
                const __m512i e = table.at(a), f = table.at(b), g = table.at(c), h = table.at(d);
                store(&lanes[0], e);
                store(&lanes[kLanes], f);
                store(&lanes[2 * kLanes], g);
                store(&lanes[3 * kLanes], h);
            };
            Lanes* cell = &cells_[first_cells_[reel]];
            for (const Table& row : from.rows) look_up(row, *cell++);
            if (cascades_) look_up(from.tops, tops_[reel]);
        }
    }

    PYPROBE_AVX512 void land_from_windows(std::size_t reel, std::size_t first,
                                          const Window* windows, const std::uint32_t* columns) {
        const std::size_t rows = first_cells_[reel + 1] - first_cells_[reel];
        const std::size_t lanes = std::min(kLanes, size_ - first);
        for (std::size_t row = 0; row < rows; ++row) {
            if (row % 4 == 0) {
                PYPROBE_UNROLL
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    std::memcpy(&four_rows_[lane], &windows[columns[lane]].cells[row], 4);
                }
            }
            store(&cells_[first_cells_[reel] + row][first],
                  byte_of_each(four_rows_.data(), row % 4));
        }
    }

    PYPROBE_AVX512 void play_cascades() {
        const std::vector<Word>& factors = tables_.cascade_multipliers;
        for (std::size_t step = 0; size_ > 0 && step < kMaxScreens; ++step) {
            for (std::size_t lane = 0; lane < size_; lane += 16) store(&removed_[lane], __m512i{});
            const Word factor = factors[std::min(step, factors.size() - 1)];
            pay_lines<true>(factor);
            tables_.scatters_each ? pay_scatters<true>(factor) : pay_scatters<false>(1);
            fall();
        }
        for (std::size_t lane = 0; lane < size_; ++lane) {
            others_.emplace_back(spins_[lane], Prize{kTooMuch, 0});
        }
    }

    // The lanes from `first` on that have lost a cell on this screen.
    PYPROBE_AVX512 Word losing_cells(std::size_t first) const {
        Word lanes = 0;
        for (std::size_t part = 0; part < kLanes; part += 16) {
            const __m512i cells = load(&removed_[first + part]);
            lanes |= Word{_mm512_test_epi32_mask(cells, cells)} << part;
        }
        return lanes & valid_from(first);
    }

    // Scatters that are not removed count only where the spin ends.
    template <bool kRemoves>
    PYPROBE_AVX512 void pay_scatters(Word factor) {
        for (std::size_t first = 0; first < size_; first += kLanes) {
            const Word counting =
                valid_from(first) & ~(cascades_ && !kRemoves ? losing_cells(first) : 0);
            for (const ScatterCount& rule : scatters_) {
                const __m512i sizes = load(rule.sizes.bits.data());
                __m512i sum{};
                PYPROBE_UNROLL
                for (const std::size_t cell : rule.cells) {
                    sum = _mm512_add_epi8(sum, pick(sizes, load(&cells_[cell][first])));
                }
                Bytes counts;
                store(&counts, sum);
                const Word enough =
                    _mm512_mask_cmpge_epu8_mask(counting, sum, everywhere(rule.least));
                for_each_bit(enough, [&](std::size_t bit) {
                    const Prize prize = rule.scatter->prizes[counts[bit]];
                    const std::size_t lane = first + bit;
                    others_.emplace_back(spins_[lane], multiplied(prize, factor));
                    if (!kRemoves || !prize.wins()) return;
                    for (const std::size_t cell : rule.cells) {
                        removed_[lane] |= std::uint32_t{rule.sizes.bits[cells_[cell][lane]] != 0}
                                          << cell;
                    }
                });
            }
        }
    }

    // For each line, the lanes from `first` on in which it passes a test of the LineFilter.
    PYPROBE_AVX512 void test_lines(std::size_t first, Word* open) const {
        const Word valid = valid_from(first);
        for (const Tests& tests : tests_) {
            std::array<Bytes, 3 * kMaxRows> passed;
            for (std::size_t slot = 0; slot < 3; ++slot) {
                const __m512i plane = load(tests.planes[slot].bits.data());
                const std::size_t top = first_cells_[tests.reels[slot]];
                const std::size_t rows = first_cells_[tests.reels[slot] + 1] - top;
                for (std::size_t row = 0; row < rows; ++row) {
                    store(&passed[slot * kMaxRows + row],
                          pick(plane, load(&cells_[top + row][first])));
                }
            }
            const auto passing = [&](const auto& places) PYPROBE_AVX512 {
                const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&passed);
                const __m512i two = load(bytes + places[0]) & load(bytes + places[1]);
                return _mm512_mask_test_epi8_mask(valid, two, load(bytes + places[2]));
            };
            Word* next = open;
            if (&tests == tests_.data()) {
                for (const auto& places : tests.places) *next++ = passing(places);
            } else {
                for (const auto& places : tests.places) *next++ |= passing(places);
            }
        }
    }

    // Lists the lanes from `first` on once for each of their open lines, from `listed` on. Returns
    // the new end of the list.
    PYPROBE_AVX512 std::size_t list_open_lines(std::size_t first, std::size_t listed) {
        Word* const open = open_.data();
        test_lines(first, open);
        std::uint8_t* const lanes = open_lanes_.data();
        std::uint8_t* const lines = open_lines_.data();
        const __m512i numbers = _mm512_add_epi8(load(&kLaneNumbers), everywhere(first));
        for (std::size_t line = 0, end = line_cells_.size(); line < end; ++line) {
            const __m512i found = _mm512_mask_compress_epi8(numbers, open[line], numbers);
            const std::size_t size = count(open[line]);
            std::memcpy(lanes + listed, &found, 16);
            std::memcpy(lines + listed, &kSixteenOfEach[line], 16);
            if (size > 16) [[unlikely]] {
                store(lanes + listed, found);
                store(lines + listed, everywhere(line));
            }
            listed += size;
        }
        return listed;
    }

    // Makes the entries of 64 open lines from `index` on, whose lanes are those from `first` on.
    PYPROBE_AVX512 void code_lines(std::size_t first, std::size_t index) {
        const __m512i lanes = load(&open_lanes_[index]);
        const __m512i lines = load(&open_lines_[index]);
        const std::size_t reels = line_rows_.size();
        // A permutation reads only the low six bits of a lane's number.
        const auto from_last = [&](std::size_t place) PYPROBE_AVX512 {
            if (place >= reels) return __m512i{};
            const std::size_t reel = reels - 1 - place;
            const __m512i rows = line_rows_[reel].at(lines);
            const Lanes* const cells = &cells_[first_cells_[reel]];
            __m512i symbols = pick(load(&cells[0][first]), lanes);
            for (std::size_t row = 1; row < first_cells_[reel + 1] - first_cells_[reel]; ++row) {
                const Word here = _mm512_cmpeq_epi8_mask(rows, everywhere(row));
                symbols =
                    _mm512_mask_permutexvar_epi8(symbols, here, lanes, load(&cells[row][first]));
            }
            return symbols;
        };
        const auto pair = [&](std::size_t place) PYPROBE_AVX512 {
            return _mm512_add_epi8(pick(load(&times_symbols_), from_last(place + 1)),
                                   from_last(place));
        };
        const auto [even_low, even_high] = riffled(pair(0), pair(4));
        const auto [odd_low, odd_high] = riffled(pair(2), lanes);
        const auto [a, b] = riffled(even_low, odd_low);
        const auto [c, d] = riffled(even_high, odd_high);
        std::uint32_t* const entries = &entries_[index];
        store(entries, a);
        store(entries + 16, b);
        store(entries + 32, c);
        store(entries + 48, d);
    }

    template <bool kRemoves>
    PYPROBE_AVX512 void pay_lines(Word factor) {
        std::array<std::size_t, Batch::kCapacity / kLanes + 1> ends{};
        const std::size_t registers = (size_ + kLanes - 1) / kLanes;
        for (std::size_t index = 0; index < registers; ++index) {
            ends[index + 1] = list_open_lines(index * kLanes, ends[index]);
        }
        for (std::size_t index = 0; index < registers; ++index) {
            for (std::size_t next = ends[index]; next < ends[index + 1]; next += kLanes) {
                code_lines(index * kLanes, next);
            }
        }
        pay_listed<kRemoves>(ends[registers], factor);
    }

    // Apart from the vector code, it keeps all that it needs in registers.
    template <bool kRemoves>
    PYPROBE_OUT_OF_LINE void pay_listed(std::size_t listed, Word factor) {
        const std::uint32_t* const entries = entries_.data();
        const std::uint16_t* const known = known_.data();
        Prize* const prizes = prizes_;
        PYPROBE_UNROLL
        for (std::size_t index = 0; index < listed; ++index) {
            const std::size_t code = entries[index] & 0xffffff;
            const std::size_t lane = entries[index] >> 24;
            const std::size_t spin = kRemoves ? spins_[lane] : lane;
            const std::uint16_t* const answer = &known[kRemoves ? 2 * code : code];
            if (answer[0] != 0) [[likely]] {
                prizes[spin].credits += (answer[0] - Word{1}) * (kRemoves ? factor : 1);
            } else {
                read_line(code, spin, factor);
            }
            if (kRemoves) removed_[lane] |= line_cells_[open_lines_[index]][answer[1]];
        }
    }

    PYPROBE_OUT_OF_LINE void read_line(std::size_t code, std::size_t spin, Word factor) {
        const std::size_t reels = tables_.reels.size();
        const LineWins& found = rules_.read(reels, [&](std::size_t reel) {
            const std::size_t place = reels - 1 - reel;
            const std::size_t pair = code >> place / 2 * 8 & 255;
            return static_cast<Symbol>(place % 2 == 0 ? pair % tables_.symbols
                                                      : pair / tables_.symbols);
        });
        std::uint16_t* const answer = &known_.data()[cascades_ ? 2 * code : code];
        if (found.prize.awards == 0 && found.prize.credits < 0xffff) {
            answer[0] = static_cast<std::uint16_t>(found.prize.credits + 1);
        }
        for (std::size_t reel = 0; cascades_ && reel < reels; ++reel) {
            answer[1] |= static_cast<std::uint16_t>((rows_on(found.cells, reel) & 1U) << reel);
        }
        others_.emplace_back(spin, multiplied(found.prize, factor));
    }

    // Refills the spins that have lost cells, and moves them up into the first lanes.
    PYPROBE_AVX512 void fall() {
        std::size_t kept = 0;
        for (std::size_t first = 0; first < size_; first += kLanes) {
            const Word going_on = losing_cells(first);
            const __m512i numbers = load(&kLaneNumbers);
            const __m512i staying = _mm512_mask_compress_epi8(numbers, going_on, numbers);
            const auto keep = [&](Lanes& lanes, __m512i bytes)
                                  PYPROBE_AVX512 { store(&lanes[kept], pick(bytes, staying)); };
            __m512i lost{};
            for (std::size_t reel = 0; reel < strips_.size(); ++reel) {
                const std::size_t top_cell = first_cells_[reel];
                const std::size_t rows = first_cells_[reel + 1] - top_cell;
                const __m512i last = everywhere(tables_.reels[reel].strip.size() - 1);
                __m512i top = load(&tops_[reel][first]);
                std::array<Bytes, kMaxRows> column;
                // Row by row from the top: where it goes, those above it move down by one.
                for (std::size_t row = 0; row < rows; ++row) {
                    const std::size_t cell = top_cell + row;
                    if (cell % 8 == 0) lost = byte_of_each(&removed_[first], cell / 8);
                    const Word gone = _mm512_test_epi8_mask(lost, everywhere(1U << cell % 8));
                    const __m512i higher =
                        _mm512_min_epu8(_mm512_sub_epi8(top, everywhere(1)), last);
                    top = _mm512_mask_blend_epi8(gone, top, higher);
                    store(&column[row], load(&cells_[cell][first]));
                    __m512i above = strips_[reel].at(top);
                    for (std::size_t moved = 0; moved <= row; ++moved) {
                        const __m512i here = load(&column[moved]);
                        store(&column[moved], _mm512_mask_blend_epi8(gone, here, above));
                        above = here;
                    }
                }
                for (std::size_t row = 0; row < rows; ++row) {
                    keep(cells_[top_cell + row], load(&column[row]));
                }
                keep(tops_[reel], top);
            }
            keep(spins_, load(&spins_[first]));
            kept += count(going_on);
        }
        size_ = kept;
    }

    const SpinTables& tables_;
    bool cascades_;
    LineRules rules_;
    // By code, one more than the credits of a small win without awards. With cascades, the reels
    // that the line loses follow each.
    SparseTable known_;
    std::array<std::size_t, kMostReels + 1> first_cells_{};
    std::vector<ReelColumns> landed_;
    std::vector<ReelColumns> covered_;  // Only with expanding wilds.
    std::vector<Table> strips_;         // Only with cascades.
    std::vector<Table> line_rows_;      // By reel and line.
    Bytes times_symbols_;
    std::vector<std::array<std::uint32_t, 1 << kMostReels>> line_cells_;  // By a set of reels.
    std::vector<Tests> tests_;
    std::vector<ScatterCount> scatters_;

    // The spins still in play, by lane.
    std::size_t size_ = 0;
    std::array<Lanes, kMostCells> cells_{};
    std::array<Lanes, kMostReels> tops_{};
    Lanes spins_{};
    alignas(kLanes) PerSpin<std::uint32_t> removed_{};
    alignas(kLanes) std::array<std::uint32_t, kLanes> four_rows_{};
    std::array<Word, kByteValues> open_{};  // By line.

    // For each open line of each lane.
    std::vector<std::uint8_t> open_lanes_;
    std::vector<std::uint8_t> open_lines_;
    std::vector<std::uint32_t> entries_;  // The code of its symbols, with the lane above it.

    // By spin.
    Prize* prizes_ = nullptr;                            // Until the end, only the small wins.
    std::vector<std::pair<std::size_t, Prize>> others_;  // Large wins, awards and scatters.
};

WideLines::WideLines(const ColumnFilter& filter)
    : tables_(filter.tables),
      cascades_(!tables_.cascade_multipliers.empty()),
      rules_(tables_),
      known_(std::size_t{cascades_ ? 2U : 1U} << 4 * tables_.reels.size()),
      line_rows_(tables_.reels.size()),
      times_symbols_(bytes_of([&](std::size_t symbol) { return symbol * tables_.symbols; })),
      open_lanes_(tables_.lines.size() * Batch::kCapacity + kLanes),
      open_lines_(open_lanes_.size()),
      entries_(open_lanes_.size()) {
    if (!known_) throw std::bad_alloc();
    const std::size_t reels = tables_.reels.size();
    const bool expands = std::ranges::any_of(tables_.wilds, &Wild::expands);
    for (std::size_t reel = 0; reel < reels; ++reel) {
        std::vector<Window> windows = filter.landed[reel];
        first_cells_[reel + 1] = first_cells_[reel] + windows[0].rows();
        landed_.emplace_back(windows);
        if (expands) {
            for (Window& window : windows) window = expanded(tables_, window);
            covered_.emplace_back(windows);
        }
        if (!cascades_) continue;
        strips_.emplace_back();
        for (const Symbol symbol : tables_.reels[reel].strip) strips_.back().push_back(symbol);
    }
    for (const auto& rows : tables_.lines) {
        auto& on_reels = line_cells_.emplace_back();
        for (std::size_t reel = 0; reel < reels; ++reel) {
            const std::size_t cell = first_cells_[reel] + rows[reel];
            line_rows_[reel].push_back(rows[reel]);
            for (std::size_t set = 0; set < on_reels.size(); ++set) {
                on_reels[set] |= static_cast<std::uint32_t>(set >> reel & 1) << cell;
            }
        }
    }
    for (const TestGroup& group : LineFilter(tables_).groups) {
        std::vector<std::array<std::uint16_t, 3>> places;
        for (const auto& rows : tables_.lines) {
            auto& three = places.emplace_back();
            for (std::size_t slot = 0; slot < 3; ++slot) {
                const std::size_t row = slot * kMaxRows + rows[group.reels[slot]];
                three[slot] = static_cast<std::uint16_t>(row * kLanes);
            }
        }
        for (std::size_t half = 0; half < 2; ++half) {
            const auto& [a, b, c] = group.passes;
            if (a[half].bits == Plane().bits) continue;
            tests_.push_back({group.reels, {a[half], b[half], c[half]}, places});
        }
    }
    for (const Scatter& scatter : tables_.scatters) {
        ScatterCount rule{&scatter, {}, {}, least_count(scatter.prizes, 0)};
        for (std::size_t symbol = 0; symbol < tables_.symbols; ++symbol) {
            if (!scatter.symbols[symbol]) continue;
            rule.sizes.bits[symbol] = tables_.sizes.empty() ? 1 : tables_.sizes[symbol];
        }
        for (std::size_t reel = 0; reel < reels; ++reel) {
            for (std::size_t cell = first_cells_[reel]; cell < first_cells_[reel + 1]; ++cell) {
                if (scatter.on_reels[reel]) rule.cells.push_back(cell);
            }
        }
        if (rule.least < scatter.prizes.size()) scatters_.push_back(rule);
    }
}

bool fits_the_lanes(const ColumnFilter& filter) {
    const SpinTables& tables = filter.tables;
    if (!filter.applies() || tables.wins != Wins::kLines || !tables.cell_steps.empty())
        return false;
    const bool cascades = !tables.cascade_multipliers.empty();
    std::size_t cells = 0;
    for (std::size_t reel = 0; reel < tables.reels.size(); ++reel) {
        const std::vector<Window>& windows = filter.landed[reel];
        if (windows.empty()) return false;
        cells += windows[0].rows();
        const std::size_t entries = std::max(windows.size(), tables.reels[reel].strip.size());
        if (cascades && entries > kByteValues) return false;
    }
    const auto is_long = [](const Scatter& scatter) { return scatter.prizes.size() > kByteValues; };
    return tables.symbols <= kMostSymbols && tables.reels.size() <= kMostReels &&
           cells <= kMostCells && tables.lines.size() <= kByteValues &&
           std::ranges::none_of(tables.scatters, is_long) &&
           std::ranges::none_of(tables.cascade_multipliers,
                                [](Word x) { return x > kLargestFactor; }) &&
           !(cascades && std::ranges::any_of(tables.wilds, &Wild::expands));
}

}  // namespace
#endif

std::unique_ptr<WidePlayer> wide_lines([[maybe_unused]] const ColumnFilter& filter) {
#if PYPROBE_HAS_AVX2
    if (filter.simd == Simd::kAvx512 && fits_the_lanes(filter)) {
        return std::make_unique<WideLines>(filter);
    }
#endif
    return nullptr;
}

}  // namespace pyprobe::slots
