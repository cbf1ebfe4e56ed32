#include <cstring>

#include "slots/screen/avx512.hpp"
#include "slots/screen/covering.hpp"
#include "slots/screen/screen_batch.hpp"
#include "slots/screen/wide_levels.hpp"
#include "slots/screen/wide_player.hpp"
#include "slots/screen/wilds.hpp"

namespace pyprobe::slots {

#if PYPROBE_HAS_AVX2
namespace {

using avx512::as_sets;
using avx512::Bytes;
using avx512::bytes_of;
using avx512::kLaneNumbers;
using avx512::load;
using avx512::load_sets;
using avx512::pick;
using avx512::Sets;
using avx512::store;
using avx512::WideLevels;

// A Word for each reel, with a byte for each row from the top.
struct alignas(64) Grid : std::array<Word, 8> {};

// For each reel, the place in `strips_` of the highest cell that has been shown.
struct alignas(32) Tops : std::array<std::uint32_t, 8> {};

// A slot, and one of the sets of symbols that are looked for: 8 × (256 × plane + slot) + bit.
using Find = std::uint16_t;
constexpr std::size_t kMostPlanes = 32;
static_assert(Batch::kCapacity == 256);

std::size_t slot_of(std::size_t find) {
    return find >> 3 & 255;
}

std::size_t set_of(std::size_t find) {
    return (find >> 11 << 3) | (find & 7);
}

Bytes table_of(const SymbolSet& symbols) {
    return bytes_of([&](std::size_t symbol) { return symbols[symbol] ? 0x80 : 0; });
}

PYPROBE_AVX512 Word cells_with(const Bytes& table, const Grid& grid) {
    return _mm512_movepi8_mask(pick(load(&table), load(&grid)));
}

// Where the multipliers on a way multiply, a wild makes as many ways as its multiplier says.
bool multiplies_ways(const SpinTables& tables) {
    // The ways of a reel's eight cells must fit a byte.
    const auto fits = [](const Wild& wild) {
        return wild.prizes.empty() && wild.multiplier >= 1 && wild.multiplier < 32;
    };
    return tables.wins == Wins::kWays && tables.combine == Combine::kProduct &&
           Wilds(tables).special().any() && std::ranges::all_of(tables.wilds, fits);
}

// Each step runs over all the spins still in play, with no branch that depends on one of them.
class WideAreas final : public WidePlayer {
  public:
    WideAreas(const ColumnFilter& filter, std::vector<Cascade>* cascades);

    PYPROBE_AVX512 __attribute__((flatten)) void play(const Batch& batch,
                                                      PerSpin<Prize>& prizes) override {
        std::fill_n(prizes.begin(), batch.size, Prize{});
        if (cascades_ != nullptr) cascades_->clear();
        if (levels_) levels_->clear();
        with_reel_count(tables_.reels.size(), [&](auto reels) PYPROBE_AVX512 {
            land(batch, reels);
            for (std::size_t step = 0; size_ > 0 && step < kMaxScreens; ++step) {
                read_screens(step, prizes);
                if (tables_.cascade_multipliers.empty()) size_ = 0;
                list_winners();
                if (cascades_ != nullptr) list_cascades(prizes);
                if (step == 0) find_tops(batch, reels);
                fall(reels);
            }
        });
        for (std::size_t slot = 0; slot < size_; ++slot) prizes[spins_[slot]] = {kTooMuch, 0};
    }

  private:
    // Eight sets of symbols, each of a row of pays or of a scatter.
    struct Tests {
        Plane plane;
        std::array<Word, 8> counted{};  // The cells that count towards `fewest`.
        std::array<Word, 8> fewest{};
        std::array<Word, 8> reels{};  // Of ways, a 1 in the byte of each reel that needs a cell.
        Word rows = 0;                // A bit for each set that is a row of pays.
    };

    void add_set(const SymbolSet& symbols, Word counted, std::size_t fewest);

    template <typename Reels>
    void land(const Batch& batch, Reels reels) {
        const std::size_t size = size_ = batch.size;
        std::copy_n(kEverySlot.begin(), spins_.size(), spins_.begin());
        std::array<const Word*, 8> cells{};
        for (std::size_t reel = 0; reel < reels; ++reel) cells[reel] = columns_[reel].data();
        for (std::size_t spin = 0; spin < size; ++spin) {
            for (std::size_t reel = 0; reel < reels; ++reel) {
                grids_[spin][reel] = cells[reel][batch.columns[reel][spin]];
            }
        }
    }

    PYPROBE_AVX512 void read_screens(std::size_t step, PerSpin<Prize>& prizes) {
        const std::vector<Word>& factors = tables_.cascade_multipliers;
        const Word factor = factors.empty() ? 1 : factors[std::min(step, factors.size() - 1)];
        for (std::size_t slot = 0, end = size_; slot < end; slot += 8) {
            store(&removed_[slot], __m512i{});
        }
        listed_ = 0;
        scatter_finds_.clear();
        for (std::size_t plane = 0; plane < tests_.size(); ++plane) {
            test_screens(tests_[plane]);
            list_finds(plane);
        }
        find_cells();
        if (has_special_) leave_to_reader(factor, prizes);
        if (tables_.wins == Wins::kClusters) split_into_clusters();
        if (tables_.wins == Wins::kWays) {
            pay_ways(factor, prizes);
        } else if (levels_) {
            pay_by_levels(factor, prizes);
        } else {
            pay_by_size(prizes, [factor](std::size_t, Word) { return factor; });
        }
        pay_scatters(factor, prizes);
    }

    // Gives each slot the sets that may win. The sets come out upside down, which no test minds.
    PYPROBE_AVX512 void test_screens(const Tests& given) {
        const Tests tests = given;  // The stores below cannot change a copy.
        const auto test_all = [&, size = size_](const auto& rows_that_pass) PYPROBE_AVX512 {
            for (std::size_t slot = 0; slot < size; ++slot) {
                const Sets sets = avx512::Cells(load(&grids_[slot])).sets_of(tests.plane);
                const Word enough =
                    at_least(sets & load_sets(tests.counted.data()), tests.fewest.data());
                passed_[slot] = static_cast<std::uint8_t>(enough | rows_that_pass(sets));
            }
        };
        if (tables_.wins == Wins::kAnywhere || tests.rows == 0) {
            test_all([](const Sets&) { return Word{0}; });
        } else if (tables_.wins == Wins::kWays) {
            test_all([&](const Sets& sets) PYPROBE_AVX512 {
                const __m512i reels = load(tests.reels.data());
                return _mm512_cmpeq_epi64_mask(_mm512_min_epu8(plain(sets), reels), reels) &
                       tests.rows;
            });
        } else {
            with_constant<5>(least_, [&](auto least) PYPROBE_AVX512 {
                test_all([&](const Sets& sets) PYPROBE_AVX512 {
                    return touching(cores(sets, least), ~Word{0}) & tests.rows;
                });
            });
        }
        std::memset(&passed_[size_], 0, 8);
    }

    PYPROBE_AVX512 void list_finds(std::size_t plane) {
        const Word rows = tests_[plane].rows * kEachByte;
        Find* next = finds_.data() + listed_;
        for (std::size_t slot = 0, end = size_; slot < end; slot += 8) {
            Word passed = 0;
            std::memcpy(&passed, &passed_[slot], 8);
            const std::size_t first = 8 * (Batch::kCapacity * plane + slot);
            for_each_bit(passed & ~rows,
                         [&](std::size_t bit) { scatter_finds_.push_back(first + bit); });
            Bytes bits;
            const __m512i numbers = load(&kLaneNumbers);
            store(&bits, _mm512_mask_compress_epi8(numbers, passed & rows, numbers));
            const std::size_t found = count(passed & rows);
            const auto list_from = [&](std::size_t index) PYPROBE_AVX512 {
                store(next + index, _mm512_add_epi16(_mm512_cvtepu8_epi16(avx2::load(&bits[index])),
                                                     _mm512_set1_epi16(static_cast<short>(first))));
            };
            list_from(0);
            if (found > 32) list_from(32);
            next += found;
        }
        listed_ = static_cast<std::size_t>(next - finds_.data());
    }

    PYPROBE_AVX512 void find_cells() {
        const Find* const finds = finds_.data();
        const Bytes* const symbols = symbols_.data();
        Word* const cells = cells_.data();
        for (std::size_t index = 0, end = listed_; index < end; ++index) {
            cells[index] = cells_with(symbols[set_of(finds[index])], grids_[slot_of(finds[index])]);
        }
    }

    // The reader takes the screens on which a special wild may be part of a win.
    PYPROBE_AVX512 void leave_to_reader(Word factor, PerSpin<Prize>& prizes) {
        PerSpin<bool> is_left{};
        for (std::size_t index = 0; index < listed_; ++index) {
            const std::size_t slot = slot_of(finds_[index]);
            is_left[slot] |= (cells_[index] & cells_with(special_, grids_[slot])) != 0;
        }
        for (std::size_t index = 0, end = std::exchange(listed_, 0); index < end; ++index) {
            finds_[listed_] = finds_[index];
            cells_[listed_] = cells_[index];
            listed_ += !is_left[slot_of(finds_[index])];
        }
        Picks left;
        const std::size_t all = pick_spins(size_, left, [&](auto slot) { return is_left[slot]; });
        for (std::size_t first = 0; first < all; first += kMostSlots) {
            const Slots places(kEverySlot.data(), std::min(kMostSlots, all - first));
            for (const std::uint8_t place : places) {
                const __m512i grid = load(&grids_[left[first + place]]);
                store(&screens_[place][0], _mm512_maskz_expand_epi64(0x55, grid));
                store(&screens_[place][4],
                      _mm512_maskz_expand_epi64(0x55, _mm512_maskz_compress_epi64(0xf0, grid)));
                readings_[place].clear();
            }
            std::array<Word, kMostSlots> candidates;
            reader_->find_candidates(screens_.data(), places, candidates.data());
            reader_->read(screens_.data(), places, candidates.data(), nullptr, readings_.data());
            for (const std::uint8_t place : places) {
                const Reading& reading = readings_[place];
                pay(left[first + place], reading.prize, factor, narrowed(reading.removed), prizes);
            }
        }
    }

    // Leaves one cluster in each find, and lists the rest of its cells again if they may pay.
    PYPROBE_AVX512 void split_into_clusters() {
        for (std::size_t done = 0; done < listed_;) {
            const std::size_t end = listed_;
            make_room(2 * end - done);
            Find* const finds = finds_.data();
            Word* const found = cells_.data();
            const std::size_t least = least_;
            std::size_t next = end;
            for (std::size_t first = std::exchange(done, end); first < end; first += 8) {
                const auto valid =
                    static_cast<__mmask8>((1U << std::min<std::size_t>(end - first, 8)) - 1);
                const Sets cells = as_sets(_mm512_maskz_loadu_epi64(valid, found + first));
                const Sets seeds = cores(cells, least);
                const Sets clusters = first_clusters(seeds, cells);
                const __mmask8 more = _mm512_test_epi64_mask(plain(seeds), ~plain(clusters));
                _mm512_mask_storeu_epi64(found + first, valid, plain(clusters));
                store(found + next,
                      _mm512_maskz_compress_epi64(more, plain(cells) & ~plain(clusters)));
                _mm_storeu_epi16(finds + next,
                                 _mm_maskz_compress_epi16(more, avx2::load_half(finds + first)));
                next += count(more);
            }
            listed_ = next;
        }
    }

    void pay(std::size_t slot, Prize prize, Word factor, Word cells, PerSpin<Prize>& prizes) {
        add(prizes[spins_[slot]], multiplied(prize, factor));
        removed_[slot] |= cells & (0 - Word{prize.wins()});
    }

    template <typename FactorOf>
    PYPROBE_AVX512 void pay_by_size(PerSpin<Prize>& prizes, const FactorOf& factor_of) {
        const Find* const finds = finds_.data();
        const Word* const cells = cells_.data();
        const Prize* const* const pays = pays_.data();
        for (std::size_t index = 0, end = listed_; index < end; ++index) {
            const std::size_t slot = slot_of(finds[index]);
            pay(slot, pays[set_of(finds[index])][count(cells[index])],
                factor_of(slot, cells[index]), cells[index], prizes);
        }
    }

    PYPROBE_AVX512 void pay_by_levels(Word factor, PerSpin<Prize>& prizes) {
        WideLevels& levels = *levels_;
        pay_by_size(prizes, [&](std::size_t slot, Word cells) PYPROBE_AVX512 {
            return capped_product(factor, levels.multiplier(spins_[slot], cells));
        });
        for (std::size_t slot = 0, end = size_; slot < end; ++slot) {
            levels.raise(spins_[slot], removed_[slot]);
        }
    }

    PYPROBE_AVX512 void pay_ways(Word factor, PerSpin<Prize>& prizes) {
        const Find* const finds = finds_.data();
        const Prize* const* const pays = pays_.data();
        const std::size_t reels = tables_.reels.size();
        for (std::size_t index = 0; index < listed_ && !ways_of_.empty(); ++index) {
            const __m512i each =
                pick(load(&ways_of_[set_of(finds[index])]), load(&grids_[slot_of(finds[index])]));
            _mm_storeu_si64(&ways_[index],
                            _mm512_maskz_cvtepi64_epi8(0xff, _mm512_sad_epu8(each, __m512i{})));
        }
        for (std::size_t first = 0, end = listed_; first < end; first += 8) {
            const __m512i fitting = load(&cells_[first]);
            __m512i number = _mm512_set1_epi64(1);
            __m512i whole = _mm512_set1_epi64(0xff);
            __m512i reached{};
            __m512i by_reel = ways_of_.empty() ? __m512i{} : load(&ways_[first]);
            __mmask8 goes_on = 0xff;
            for (std::size_t reel = 0; reel < reels; ++reel, whole <<= 8, by_reel >>= 8) {
                goes_on = _mm512_mask_test_epi64_mask(goes_on, fitting, whole);
                const __m512i here =
                    ways_of_.empty() ? _mm512_popcnt_epi64(fitting & whole) : by_reel & 0xff;
                number = _mm512_mask_mullo_epi64(number, goes_on, number, here);
                reached = _mm512_mask_or_epi64(reached, goes_on, reached, whole);
            }
            Grid numbers, reaches;
            store(&numbers, number);
            store(&reaches, reached);
            for (std::size_t index = 0; index < std::min<std::size_t>(end - first, 8); ++index) {
                const std::size_t find = finds[first + index];
                const Word each = pays[set_of(find)][count(reaches[index]) / 8].credits;
                pay(slot_of(find), {capped_product(each, numbers[index]), 0}, factor,
                    cells_[first + index] & reaches[index], prizes);
            }
        }
    }

    // Scatters that are not removed count only where the spin ends.
    PYPROBE_AVX512 void pay_scatters(Word factor, PerSpin<Prize>& prizes) {
        const bool are_late = !tables_.cascade_multipliers.empty() && !tables_.scatters_each;
        for (const std::size_t find : scatter_finds_) {
            const std::size_t slot = slot_of(find);
            const std::size_t set = set_of(find);
            if (are_late && removed_[slot] != 0) continue;
            const Word cells =
                cells_with(symbols_[set], grids_[slot]) & tests_[set / 8].counted[set % 8];
            pay(slot, pays_[set][count(cells)], are_late ? 1 : factor, are_late ? 0 : cells,
                prizes);
        }
    }

    PYPROBE_AVX512 void list_winners() {
        std::size_t winners = 0;
        for (std::size_t slot = 0, end = size_; slot < end; slot += 8) {
            const __m512i cells = load(&removed_[slot]);
            const __mmask8 losing_cells = _mm512_test_epi64_mask(cells, cells);
            _mm_storeu_si64(
                &winners_[winners],
                _mm_maskz_compress_epi8(losing_cells, _mm_loadu_si64(&kEverySlot[slot])));
            winners += count(losing_cells);
        }
        size_ = winners;
    }

    void list_cascades(const PerSpin<Prize>& prizes) {
        cascades_->resize(cascades_->size() + size_);
        Cascade* next = cascades_->data() + cascades_->size() - size_;
        for (const std::uint8_t slot : Slots(winners_.data(), size_)) {
            *next++ = {spins_[slot], prizes[spins_[slot]]};
        }
    }

    template <typename Reels>
    void find_tops(const Batch& batch, Reels reels) {
        std::array<const std::uint32_t*, 8> tops{};
        for (std::size_t reel = 0; reel < reels; ++reel) tops[reel] = column_tops_[reel].data();
        for (const std::uint8_t spin : Slots(winners_.data(), size_)) {
            for (std::size_t reel = 0; reel < reels; ++reel) {
                tops_[spin][reel] = tops[reel][batch.columns[reel][spin]];
            }
        }
    }

    // Refills the winners' screens, and moves them up into the first slots.
    template <typename Reels>
    PYPROBE_AVX512 void fall(Reels reels) {
        static constexpr Bytes kRows = bytes_of([](auto cell) { return cell % 8; });
        static constexpr Bytes kReels = bytes_of([](auto cell) { return cell / 8 * 4; });
        const __m256i starts = avx2::load(&starts_);
        const __m256i periods = avx2::load(&periods_);
        const std::size_t size = size_;
        for (std::size_t next = 0; next < size; ++next) {
            const std::size_t slot = winners_[next];
            const __m256i gaps =
                _mm256_popcnt_epi32(_mm256_cvtepu8_epi32(_mm_loadu_si64(&removed_[slot])));
            const __m256i tops = _mm256_sub_epi32(avx2::load(&tops_[slot]), gaps);
            _mm256_storeu_epi32(
                &tops_[next],
                _mm256_mask_add_epi32(tops, _mm256_cmplt_epi32_mask(tops, starts), tops, periods));
            const __m512i grid = load(&grids_[slot]);
            store(&grids_[next], _mm512_mask_compress_epi8(grid, ~removed_[slot], grid));
            removed_[next] = _mm512_cmpge_epu8_mask(
                load(&kRows), pick(_mm512_castsi256_si512(gaps), load(&kReels)));
            spins_[next] = spins_[slot];
        }
        const Symbol* const strips = strips_.data();
        for (std::size_t slot = 0; slot < size; ++slot) {
            __m512i fresh{};
            for (std::size_t reel = 0; reel < reels; ++reel) {
                fresh = _mm512_mask_broadcastq_epi64(fresh, static_cast<__mmask8>(1U << reel),
                                                     _mm_loadu_si64(strips + tops_[slot][reel]));
            }
            store(&grids_[slot],
                  _mm512_mask_expand_epi8(fresh, removed_[slot], load(&grids_[slot])));
        }
    }

    // A whole register may be stored after the last find.
    void make_room(std::size_t finds) {
        if (finds_.size() >= finds + 64) return;
        finds_.resize(finds + 64);
        cells_.resize(finds + 64);
    }

    // By slot, for the spins still in play.
    PerSpin<Grid> grids_{};
    PerSpin<Tops> tops_{};
    alignas(64) PerSpin<Word> removed_{};
    PerSpin<std::uint8_t> spins_{};
    std::array<std::uint8_t, Batch::kCapacity + 8> passed_{};
    std::array<std::uint8_t, Batch::kCapacity + 8> winners_{};
    std::size_t size_ = 0;

    // The rows of pays that may win, and their cells.
    std::vector<Find> finds_;
    std::vector<Word> cells_;
    std::size_t listed_ = 0;
    std::vector<std::size_t> scatter_finds_;

    const SpinTables& tables_;
    std::vector<Cascade>* cascades_;
    std::size_t least_ = kNever;
    std::vector<Tests> tests_;
    std::vector<Bytes> symbols_;      // By set.
    std::vector<const Prize*> pays_;  // By set and count.
    std::array<std::vector<Word>, 8> columns_;
    std::array<std::vector<std::uint32_t>, 8> column_tops_;
    std::vector<Symbol> strips_;  // One after another, each with its first cells again.
    Tops starts_{};
    Tops periods_{};

    // Only where wilds multiply ways.
    std::vector<Bytes> ways_of_;  // By row of pays and symbol.
    std::vector<Word> ways_;      // By find, a byte for each reel.

    std::unique_ptr<WideLevels> levels_;  // Only with cell multipliers.

    Bytes special_;
    bool has_special_;
    std::unique_ptr<SymbolWins> reader_;
    std::vector<Screen> screens_;
    std::vector<Reading> readings_;
};

WideAreas::WideAreas(const ColumnFilter& filter, std::vector<Cascade>* cascades)
    : tables_(filter.tables),
      cascades_(cascades),
      special_(table_of(Wilds(tables_).special())),
      has_special_(Wilds(tables_).special().any() && !multiplies_ways(tables_)),
      reader_(area_wins(tables_, filter.simd)),
      screens_(has_special_ ? kMostSlots : 0),
      readings_(screens_.size()) {
    if (!tables_.cell_steps.empty()) levels_ = std::make_unique<WideLevels>(tables_.cell_steps);
    for (const PayRow& row : pay_rows(tables_)) {
        const std::size_t bit = pays_.size() % 8;
        add_set(row.symbols, ~Word{0}, tables_.wins == Wins::kAnywhere ? row.least : kNever);
        pays_.push_back(row.prizes->data());
        least_ = std::min(least_, row.least);
        tests_.back().rows |= Word{1} << bit;
        if (tables_.wins == Wins::kWays)
            tests_.back().reels[bit] = kEachByte >> 8 * (8 - row.least);
    }
    make_room(pays_.size() * Batch::kCapacity);
    for (std::size_t row = 0; row < pays_.size() && multiplies_ways(tables_); ++row) {
        const Wilds wilds(tables_);
        ways_of_.push_back(bytes_of([&](std::size_t symbol) {
            const Wild* const wild = wilds.of(static_cast<Symbol>(symbol));
            return symbols_[row][symbol] == 0 ? 0 : wild != nullptr ? wild->multiplier : 1;
        }));
        ways_.resize(finds_.size());
    }
    for (const Scatter& scatter : tables_.scatters) {
        Word counted = 0;
        for (std::size_t reel = 0; reel < tables_.reels.size(); ++reel) {
            if (scatter.on_reels[reel]) add_rows(counted, reel, 0xff);
        }
        add_set(scatter.symbols, counted,
                fewest_cells(tables_, scatter.symbols, scatter.prizes, 0));
        pays_.push_back(scatter.prizes.data());
    }
    for (std::size_t reel = 0; reel < tables_.reels.size(); ++reel) {
        starts_[reel] = static_cast<std::uint32_t>(strips_.size());
        for (const Window& window : filter.landed[reel]) {
            std::memcpy(&columns_[reel].emplace_back(), window.cells.data(), sizeof(Word));
            column_tops_[reel].push_back(starts_[reel] + static_cast<std::uint32_t>(window.top()));
        }
        if (tables_.cascade_multipliers.empty()) continue;
        const Strip strip(tables_.reels[reel]);
        periods_[reel] = static_cast<std::uint32_t>(strip.period());
        strips_.insert(strips_.end(), strip.from(0), strip.from(0) + strip.period() + sizeof(Word));
    }
}

void WideAreas::add_set(const SymbolSet& symbols, Word counted, std::size_t fewest) {
    const std::size_t bit = symbols_.size() % 8;
    if (bit == 0) tests_.emplace_back().fewest.fill(kNever);
    tests_.back().plane.put(bit, symbols, tables_.symbols);
    tests_.back().counted[bit] = counted;
    tests_.back().fewest[bit] = fewest;
    symbols_.push_back(table_of(symbols));
}

// A win that is left to the reader would not see the levels.
bool serves_levels(const SpinTables& tables) {
    return tables.wins != Wins::kWays && Wilds(tables).special().none() && WideLevels::suit(tables);
}

bool fits_a_grid(const SpinTables& tables, Simd simd) {
    const std::size_t sets = tables.targets.size() + tables.wilds.size() + tables.scatters.size();
    return simd_for_sets(simd, tables) == Simd::kAvx512 && fits_a_word(tables) &&
           sets <= 8 * kMostPlanes && tables.top_over.empty() && tables.sizes.empty() &&
           (tables.cell_steps.empty() || serves_levels(tables)) && !Covering(tables, simd);
}

}  // namespace
#endif

std::unique_ptr<WidePlayer> wide_areas([[maybe_unused]] const ColumnFilter& filter,
                                       [[maybe_unused]] std::vector<Cascade>* cascades) {
#if PYPROBE_HAS_AVX2
    if (fits_a_grid(filter.tables, filter.simd))
        return std::make_unique<WideAreas>(filter, cascades);
#endif
    return nullptr;
}

}  // namespace pyprobe::slots
