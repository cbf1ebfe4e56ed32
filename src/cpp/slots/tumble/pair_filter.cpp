#include "slots/tumble/pair_filter.hpp"

#include "support/invariant.hpp"

namespace pyprobe::slots::tumble {

namespace {

// So many rows stay in a level-2 cache while the lanes go by. Filling the tables anew for each
// such lot costs a few percent.
constexpr std::size_t kRowsAtHand = 4096;
// Rows are tested in groups of up to this many, so their counts are filled up with zeros.
constexpr std::size_t kGroup = 8;

std::size_t words_in_use(const Bits& lanes) {
    std::size_t words = Bits::kWords;
    while (words > 0 && lanes.words[words - 1] == 0) --words;
    return words;
}

// The number of the rows' bits that are among `lanes`.
Word count_among(bool /*has_avx2*/, std::span<const Bits> rows, const Bits& lanes) {
    Word sum = 0;
    for (std::size_t word = 0, end = words_in_use(lanes); word < end; ++word) {
        for (const Bits& row : rows) sum += count(row.words[word] & lanes.words[word]);
    }
    return sum;
}

// The weight of one row's bits that are among `lanes`. Each plane has the lanes whose weights have
// one binary digit.
Word weigh_among(bool /*has_avx2*/, const Bits& row, const Bits& lanes,
                 std::span<const Bits> planes) {
    Word sum = 0;
    for (std::size_t word = 0, end = words_in_use(lanes); word < end; ++word) {
        const Word members = row.words[word] & lanes.words[word];
        for (std::size_t digit = 0; digit < planes.size(); ++digit)
            sum += count(members & planes[digit].words[word]) << digit;
    }
    return sum;
}

#if PYPROBE_HAS_AVX2
PYPROBE_AVX512 Bits shared_counts(const Bits& one, const Bits& other) {
    Bits counts;
    avx512::store(&counts, _mm512_popcnt_epi64(avx512::load(&one) & avx512::load(&other)));
    return counts;
}

Word sum_of_words(const Bits& sums) {
    Word sum = 0;
    for (std::size_t word = 0; word < Bits::kWords; ++word) sum += sums.words[word];
    return sum;
}

PYPROBE_AVX512 Word count_among(Avx512, std::span<const Bits> rows, const Bits& lanes) {
    Bits sums;
    for (const Bits& row : rows) sums.words += shared_counts(row, lanes).words;
    return sum_of_words(sums);
}

PYPROBE_AVX512 Word weigh_among(Avx512, const Bits& row, const Bits& lanes,
                                std::span<const Bits> planes) {
    Bits members = row;
    members.keep(lanes);
    Bits sums;
    for (std::size_t digit = 0; digit < planes.size(); ++digit)
        sums.words += shared_counts(members, planes[digit]).words << digit;
    return sum_of_words(sums);
}
#endif

}  // namespace

void PairFilter::Gathered::gather(const TileColumns& columns, Word screens) {
    // The lanes are read in whole words of 64.
    room = halves.size() + 64;
    counts.resize(std::max(counts.size(), std::bit_width(screens) * room));
    for_each_bit(screens, [&](std::size_t screen) {
        CellCounts* const to = &counts[screen * room];
        CellCounts highest;
        columns.on(screen, side).for_each(halves, [&](std::size_t at, const CellCounts& seen) {
            highest = highest.highest(to[at] = seen);
        });
        std::fill_n(to + halves.size(), kGroup, CellCounts{});
        most[screen] = highest;
    });
}

PairFilter::PairFilter(const CountRules& rules, const TileColumns& columns, SortingRoom& room,
                       Simd simd, const Control& control)
    : rules_(rules),
      columns_(columns),
      room_(room),
      simd_(simd),
      control_(control),

      run_ends_(kRowsAtHand),
      row_weights_(kRowsAtHand),
      lane_counts_(kMostSharedScreens * Bits::kWords * kMostCounters) {
    // A payer is tested at most once on each screen. Neither vector may move while in use.
    tests_.reserve(kMostSharedScreens * rules.payers());
    tables_.resize(tests_.capacity() * (rules.most_size() + 1) +
                   (rules.size() - rules.first_final()) * (kMostCount + 1));
}

void PairFilter::route(const Pairs& pairs, const Routes& routes, Histogram<2>& endings,
                       const Play& play) {
    routes_ = &routes;
    endings_ = &endings;
    play_ = &play;
    screens_ = Word{1} << routes.screen;
    if (routes.replayed != 0) screens_ |= screens_ >> 1;
    for (std::size_t screen = 0; screen < routes.screen; ++screen) {
        screens_ |= Word{routes.losers[screen] != 0} << screen;
    }
    // A row takes about three times as long as a lane.
    const auto cost = [](Halves rows, Halves lanes) {
        return 3 * rows.size() * ((lanes.size() + kLanes - 1) / kLanes) + lanes.size();
    };
    const bool turned = cost(pairs.right, pairs.left) < cost(pairs.left, pairs.right);
    rows_.side = turned ? 1 : 0;
    lanes_.side = 1 - rows_.side;
    sort_rows(turned ? pairs.right : pairs.left, turned ? pairs.left : pairs.right,
              routes.plays_rest ? rules_.size() : rules_.first_final());
}

// Brings the rows with the same final counts together, since their endings are weighed at once.
void PairFilter::sort_rows(Halves rows, Halves lanes, std::size_t counter) {
    if (counter == rules_.size()) {
        return with_widest_vectors(simd_,
                                   [&](auto vectors) { route_sorted(vectors, rows, lanes); });
    }
    const SortedHalves sorted(room_, columns_.on(routes_->screen, rows_.side), rows, counter);
    sort_rows(sorted.all(), lanes, counter + 1);
}

template <typename Vectors>
void PairFilter::route_sorted(Vectors vectors, Halves rows, Halves lanes) {
    for (std::size_t row = 0; row < rows.size(); row += kRowsAtHand) {
        rows_.halves = rows.subspan(row, std::min(kRowsAtHand, rows.size() - row));
        rows_.gather(columns_, screens_);
        find_row_runs();
        if (columns_.weighted()) columns_.weigh(rows_.side, rows_.halves, row_weights_.data());
        for (std::size_t lane = 0; lane < lanes.size(); lane += kLanes) {
            control_.check();
            lanes_.halves = lanes.subspan(lane, std::min(kLanes, lanes.size() - lane));
            lanes_.gather(columns_, screens_);
            fill_tables(vectors);
            if (columns_.weighted() && !routes_->plays_rest) fill_planes(vectors);
            for (std::size_t first = 0; first < rows_.halves.size(); first += kBlock) {
                route_block(vectors, first, std::min(kBlock, rows_.halves.size() - first));
            }
        }
    }
}

void PairFilter::find_row_runs() {
    const CellCounts* const counts = rows_.on(routes_->screen);
    const Counters finals = rules_.all_finals();
    auto end = static_cast<std::uint32_t>(rows_.halves.size());
    for (std::uint32_t row = end; row-- > 0;) {
        end = (counts[row].differing(counts[row + 1]) & finals) != 0 ? row + 1 : end;
        run_ends_[row] = end;
    }
}

template <typename Vectors>
void PairFilter::fill_tables(Vectors vectors) {
    const Routes& routes = *routes_;
    const std::size_t lanes = lanes_.halves.size();
    for (std::size_t word = 0; word < Bits::kWords; ++word) {
        const std::size_t rest = lanes - std::min(lanes, 64 * word);
        all_.words[word] = rest >= 64 ? ~Word{0} : (Word{1} << rest) - 1;
    }
    for_each_bit(screens_, [&](std::size_t screen) {
        for (std::size_t lane = 0; lane < lanes; lane += 64) {
            const std::size_t word = screen * Bits::kWords + lane / 64;
            transpose(vectors, lanes_.on(screen) + lane, lanes - lane,
                      &lane_counts_[word * kMostCounters]);
        }
    });
    tests_.clear();
    tables_used_ = 0;
    for (std::size_t screen = 0; screen <= routes.screen; ++screen) {
        add_tests(vectors, screen, routes.losers[screen]);
    }
    losers_ = tests_;
    replayed_ = add_tests(vectors, routes.screen - 1, routes.replayed);
    split_ = add_tests(vectors, routes.screen, routes.split);
    played_ = add_tests(vectors, routes.screen, routes.played);
    if (routes.plays_rest) return;
    for (std::size_t counter = rules_.first_final(); counter < rules_.size(); ++counter) {
        const std::size_t most = lanes_.most[routes.screen][counter];
        // If no pair leaves the first tier, the table is never read.
        if (rows_.most[routes.screen][counter] + most < rules_[counter].tier_ends[0]) continue;
        at_least_[counter] = &tables_[tables_used_];
        for (std::size_t count = 0; count <= most; ++count) {
            mark_at_least(vectors, routes.screen, counter, count, tables_[tables_used_++]);
        }
    }
}

template <typename Vectors>
PairFilter::Tests PairFilter::add_tests(Vectors vectors, std::size_t screen, Counters payers) {
    const std::size_t first = tests_.size();
    for_each_bit(payers, [&](std::size_t payer) {
        const std::size_t least = rules_[payer].least;
        const std::size_t in_rows = rows_.most[screen][payer];
        if (in_rows + lanes_.most[screen][payer] < least) return;
        PYPROBE_INVARIANT(tests_.size() < tests_.capacity());
        PYPROBE_INVARIANT(tables_used_ + in_rows < tables_.size());
        Bits* const table = &tables_[tables_used_];
        tables_used_ += in_rows + 1;
        for (std::size_t own = 0; own <= in_rows; ++own) {
            mark_at_least(vectors, screen, payer, least - std::min(own, least), table[own]);
        }
        tests_.push_back({reinterpret_cast<const std::uint8_t*>(rows_.on(screen)) + payer, table});
    });
    return Tests(tests_).subspan(first);
}

// Bits past the last lane may be anything.
template <typename Vectors>
void PairFilter::mark_at_least(Vectors vectors, std::size_t screen, std::size_t counter,
                               std::size_t count, Bits& lanes) const {
    const LaneCounts* const counts = &lane_counts_[screen * Bits::kWords * kMostCounters + counter];
    for (std::size_t word = 0, end = (lanes_.halves.size() + 63) / 64; word < end; ++word) {
        lanes.words[word] = at_least(vectors, counts[word * kMostCounters], count);
    }
}

// A byte of the weights at a time, so that one comparison finds a digit of 64 lanes.
template <typename Vectors>
void PairFilter::fill_planes(Vectors vectors) {
    std::array<Word, kLanes> weights;
    const std::size_t lanes = lanes_.halves.size();
    columns_.weigh(lanes_.side, lanes_.halves, weights.data());
    planes_.resize(std::bit_width(std::ranges::max(std::span(weights).first(lanes))));
    for (std::size_t first = 0; first < lanes; first += 64) {
        for (std::size_t lowest = 0; lowest < planes_.size(); lowest += 8) {
            LaneCounts bytes{};
            for (std::size_t lane = first; lane < std::min(lanes, first + 64); ++lane) {
                bytes[lane - first] = static_cast<std::uint8_t>(weights[lane] >> lowest);
            }
            for (std::size_t digit = lowest; digit < std::min(planes_.size(), lowest + 8);
                 ++digit) {
                const auto bit = static_cast<std::uint8_t>(1U << digit % 8);
                LaneCounts digits;
                for (std::size_t lane = 0; lane < 64; ++lane)
                    digits[lane] = static_cast<std::uint8_t>((bytes[lane] & bit) != 0);
                planes_[digit].words[first / 64] = at_least(vectors, digits, 1);
            }
        }
    }
}

// Closes the open lanes that pass one of the tests, and writes them to `taken` if it is given.
template <std::size_t Words>
void PairFilter::take_out(Tests tests, std::size_t first, std::size_t rows, Bits* taken) {
    if (tests.empty()) return;
    for (std::size_t word = 0; 64 * word < lanes_.halves.size(); word += Words) {
        for (std::size_t row = 0; row < rows; row += kGroup) {
            std::array<BitsOf<Words>, kGroup> reached;
            for (const Test& test : tests) {
                const std::uint8_t* const counts = test.counts + (first + row) * sizeof(CellCounts);
                for (std::size_t at = 0; at < kGroup; ++at) {
                    reached[at] |= test.table[counts[at * sizeof(CellCounts)]].piece<Words>(word);
                }
            }
            for (std::size_t at = 0; at < kGroup; ++at) {
                BitsOf<Words> open = open_[row + at].piece<Words>(word);
                reached[at].keep(open);
                open.remove(reached[at]);
                open_[row + at].set_piece(word, open);
                if (taken != nullptr) taken[row + at].set_piece(word, reached[at]);
            }
        }
    }
}

template <typename Vectors>
void PairFilter::route_block(Vectors vectors, std::size_t first, std::size_t rows) {
    constexpr std::size_t kWords = std::is_same_v<Vectors, Avx512> ? 8 : Vectors::value ? 4 : 2;
    const Halves halves = rows_.halves.subspan(first, rows);
    const auto play = [&](const Bits* bits, bool from_before) {
        (*play_)({rows_.side, halves, lanes_.halves, bits}, from_before);
    };
    std::fill_n(open_.begin(), rows, Bits(all_));
    take_out<kWords>(losers_, first, rows, nullptr);
    take_out<kWords>(replayed_, first, rows, taken_.data());
    if (!replayed_.empty()) play(taken_.data(), true);
    take_out<kWords>(split_, first, rows, nullptr);
    take_out<kWords>(played_, first, rows, taken_.data());
    if (!played_.empty()) play(taken_.data(), false);
    if (routes_->plays_rest) return play(open_.data(), false);
    for (std::size_t row = 0, end = 0; row < rows; row = end) {
        end = std::min(rows, run_ends_[first + row] - first);
        split_by_finals(rows_.on(routes_->screen)[first + row], [&](Word key, const Bits& lanes) {
            const Weight weight = weigh(vectors, first, row, end, lanes);
            if (!weight.is_zero()) add(endings_->at(key), weight);
        });
    }
}

// Calls add(key, lanes) for each final key that a row with these counts has.
template <typename Add>
void PairFilter::split_by_finals(const CellCounts& counts, const Add& add) {
    const CellCounts& most = lanes_.most[routes_->screen];
    std::size_t waiting = 0;
    Bits lanes = all_;
    Word key = 0;
    for (std::size_t next = rules_.first_final();;) {
        for (; next < rules_.size(); ++next) {
            const Counter& counter = rules_[next];
            const std::size_t own = counts[next];
            std::size_t count = own;
            for (; counter.tier_ends[count] - own <= most[next]; count = counter.tier_ends[count]) {
                Bits above = at_least_[next][counter.tier_ends[count] - own];
                above.keep(lanes);
                if (!above.any()) break;
                lanes.remove(above);
                if (lanes.any()) parts_[waiting++] = {lanes, key + counter.keys[count], next + 1};
                lanes = above;
            }
            key += counter.keys[count];
        }
        add(key, lanes);
        if (waiting == 0) return;
        const Part& part = parts_[--waiting];
        lanes = part.lanes;
        key = part.key;
        next = part.next;
    }
}

// The weight of the pairs that some rows of a block have open among `lanes`.
template <typename Vectors>
Weight PairFilter::weigh(Vectors vectors, std::size_t block, std::size_t first, std::size_t end,
                         const Bits& lanes) const {
    if (!columns_.weighted())
        return Weight(count_among(vectors, std::span(open_).first(end).subspan(first), lanes));
    Weight total;
    for (std::size_t row = first; row < end; ++row) {
        total.add_product(Wide<1>(weigh_among(vectors, open_[row], lanes, planes_)),
                          row_weights_[block + row]);
    }
    return total;
}

}  // namespace pyprobe::slots::tumble
