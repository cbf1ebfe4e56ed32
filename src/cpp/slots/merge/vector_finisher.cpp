#include "slots/merge/vector_finisher.hpp"

#if PYPROBE_HAS_AVX2
#include <immintrin.h>

#include <numeric>
#endif

namespace pyprobe::slots::merge {

#if PYPROBE_HAS_AVX2
namespace {

// Sums of gains wrap in it as they do in a word, and end right because the whole spin's fits.
using Lane = std::uint32_t;
constexpr std::size_t kLanes = 16;

// A Relevance in one word, with the fields in the high half and the scatters at its top.
constexpr unsigned kHalf = 32;
constexpr Word kWithScatters = Word{1} << 63;
// Their rows take half of the registers.
constexpr std::size_t kMostLiveFields = 8;
// 512 kB, of which a state uses little.
constexpr std::size_t kMostTableVectors = 1 << 13;
// 6 kB of the first-level cache.
constexpr std::size_t kQueued = 512;
// The groups whose views wait for memory together.
constexpr std::size_t kBatch = 32;

struct alignas(64) Vector {
    std::array<Lane, kLanes> lanes{};
};

// The last reel's views, in blocks of 16 entries: their gains, their weights, and a byte for each
// one's letter in each field.
class BlockViews {
  public:
    struct Slot {
        Word relevance = kFree;
        std::uint32_t start = 0;
        std::uint32_t entries = 0;
    };

    static constexpr std::size_t kWeights = kLanes;
    static constexpr std::size_t kLetters = 2 * kLanes;
    static constexpr std::size_t kLanesPerField = kLanes / sizeof(Lane);

    explicit BlockViews(Stepper& last)
        : block_size(kLetters + last.columns.fields() * kLanesPerField), last_(last) {}

    // The relevance under which a view is kept.
    Word key_of(Word relevance) const {
        relevance |= Word{last_.views.tells_all_apart(relevance & UINT32_MAX)} * UINT32_MAX;
        return relevance;
    }

    // The view lasts until trim().
    Slot of(Word key) {
        const Slot& found = place_of(key);
        return found.relevance == key ? found : add(key);
    }

    // Forgets all views if they have outgrown their budget.
    void trim() {
        const std::size_t bytes = lanes_.size() * sizeof(Lane) + slots_.size() * sizeof(Slot);
        if (bytes <= std::min<std::size_t>(last_.views.max_bytes(), UINT32_MAX)) return;
        lanes_.clear();
        bits_ = kFewestBits;
        slots_.assign(std::size_t{1} << bits_, {});
        count_ = 0;
    }

    const Lane* blocks(const Slot& slot) const { return lanes_.data() + slot.start; }

    const std::size_t block_size;

  private:
    static constexpr Word kFree = ~Word{0};  // No view reads so many fields.
    static constexpr unsigned kFewestBits = 6;

    Slot& place_of(Word relevance) {
        std::size_t place = fibonacci_hash(relevance, bits_);
        while (slots_[place].relevance != relevance && slots_[place].relevance != kFree) {
            place = (place + 1) & (slots_.size() - 1);
        }
        return slots_[place];
    }

    void make_room() {
        if (4 * ++count_ <= slots_.size()) return;
        const auto old = std::exchange(slots_, std::vector<Slot>(std::size_t{1} << ++bits_));
        for (const Slot& slot : old) {
            if (slot.relevance != kFree) place_of(slot.relevance) = slot;
        }
    }

    PYPROBE_OUT_OF_LINE const Slot& add(Word relevance) {
        make_room();
        const Word fields = (relevance & ~kWithScatters) >> kHalf;
        last_.views.make({fields, relevance & UINT32_MAX, relevance >= kWithScatters}, view_);
        const std::size_t start = lanes_.size();
        const std::size_t entries = view_.entries.size();
        lanes_.resize(start + (entries + kLanes - 1) / kLanes * block_size);
        const std::uint16_t* input = view_.inputs.data();
        for (std::size_t entry = 0; entry < entries; ++entry) {
            Lane* block = &lanes_[start + entry / kLanes * block_size];
            const std::size_t lane = entry % kLanes;
            block[lane] = static_cast<Lane>(view_.entries[entry].gain);
            block[kWeights + lane] = static_cast<Lane>(view_.entries[entry].weight);
            auto* letters = reinterpret_cast<std::uint8_t*>(block + kLetters);
            for_each_in(fields, kHalf, [&](std::size_t field) {
                letters[field * kLanes + lane] =
                    static_cast<std::uint8_t>(*input++ - last_.columns.first_inputs[field]);
            });
        }
        return place_of(relevance) = {relevance, static_cast<std::uint32_t>(start),
                                      static_cast<std::uint32_t>(entries)};
    }

    Stepper& last_;
    View view_;
    unsigned bits_ = kFewestBits;
    std::size_t count_ = 0;
    std::vector<Slot> slots_{std::size_t{1} << bits_};
    std::vector<Lane> lanes_;
};

// A row, which holds the gain of each letter of a field at the last reel, takes kWidth vectors.
template <std::size_t kWidth>
class Avx512Finisher final : public VectorFinisher {
  public:
    Avx512Finisher(Stepper& before, Stepper& last, const OpenScatters& open_scatters,
                   Histogram<1>& finished, const Control& control)
        : before_(before),
          last_(last),
          open_scatters_(open_scatters),
          finished_(finished),
          control_(control),
          views_(last),
          nodes_(before.layer.nodes.size()),
          rows_(last.layer.nodes.size() * kWidth + kWidth),
          parts_(before.columns.inputs()),
          table_size_(last.columns.fields() * kWidth),
          tables_(parts_.size() * table_size_),
          amounts_(kQueued + last.columns.weights.size() + kLanes),
          weights_(amounts_.size()) {}

    PYPROBE_AVX512 bool cross_last_two(Words state, Winnings<1> winnings) override {
        const Word live = live_fields(state);
        const auto count = static_cast<std::size_t>(std::popcount(live));
        if (count > kMostLiveFields) return false;

        const bool scatters =
            winnings.any([&](Word won) { return open_scatters_.before_last(won); });
        for (const Word entry : state) add_terms(entry);
        const View& view = before_.read(state, scatters);
        for (auto groups = before_.groups(view); !groups.empty();) {
            const auto batch = groups.first(std::min(groups.size(), kBatch));
            find_views(view, batch, winnings);
            cross<kMostLiveFields>(count, live, view, batch, winnings);
            groups = groups.subspan(batch.size());
        }
        for (const Word entry : state) {
            for (const Term& term : nodes_[copied::node(entry)].terms) {
                parts_[term.input] = {};
                std::fill_n(&tables_[term.place], kWidth, Vector{});
            }
        }
        return true;
    }

    PYPROBE_AVX512 PYPROBE_HOT_LOOP void flush() override {
        control_.check();
        Histogram<1>::Adder<false> adder(finished_);
        const Lane* amounts = amounts_.data();
        const Word* weights = weights_.data();
        const std::size_t count = std::exchange(queued_, 0);
        Lane bits = 0;
        for (std::size_t i = 0; i < count; ++i) bits |= amounts[i];
        if (Wide<1>* table = adder.table_up_to(bits)) {
            PYPROBE_UNROLL
            for (std::size_t i = 0; i < count; ++i) table[amounts[i]].words[0] += weights[i];
        } else {
            for (std::size_t i = 0; i < count; ++i) adder.at(amounts[i]).words[0] += weights[i];
        }
    }

  private:
    // What a node's move on one input gains at once, or through one child.
    struct Term {
        Word relevance = 0;
        Lane gain = 0;
        Lane copies = 0;        // Of the child.
        std::uint32_t row = 0;  // The child's, in `rows_`.
        std::uint16_t input = 0;
        std::uint16_t place = 0;  // Where the row is added, in `tables_`.
    };

    struct Node {
        std::vector<Term> terms;  // Listed at first use.
        Word last_fields = 0;
    };

    // The sum of the state's terms for one input, but for the rows.
    struct Part {
        Word relevance = 0;
        Lane gain = 0;
    };

    // How one group of columns meets the last reel.
    struct Crossing {
        Lane gain = 0;
        unsigned open_scatters = 0;             // A bit for each of the winnings.
        std::array<BlockViews::Slot, 2> views;  // Without the scatters' digits, and with.
    };

    // The fields of the last reel that the state can come to read.
    Word live_fields(Words state) {
        Word live = 0;
        for (const Word entry : state) {
            if (nodes_[copied::node(entry)].terms.empty()) list_terms(entry);
            live |= nodes_[copied::node(entry)].last_fields;
        }
        return live;
    }

    PYPROBE_OUT_OF_LINE void list_terms(Word entry) {
        const std::size_t number = copied::node(entry);
        const std::size_t field = copied::field(entry);
        Node& node = nodes_[number];
        for (std::size_t letter = 0; letter < before_.columns.letters_in(field); ++letter) {
            const std::size_t input = before_.columns.first_inputs[field] + letter;
            auto gain = static_cast<Lane>(before_.layer.gain_on(number, letter));
            const auto add_term = [&](std::size_t last_field) -> Term& {
                const std::size_t place = input * table_size_ + last_field * kWidth;
                return node.terms.emplace_back(Term{.gain = std::exchange(gain, 0),
                                                    .input = static_cast<std::uint16_t>(input),
                                                    .place = static_cast<std::uint16_t>(place)});
            };
            for (const Word child : before_.layer.children_on(number, letter)) {
                std::array<Word, kWidth * kLanes> row{};
                const Word fields = bit_for(copied::field(child));
                Term& term = add_term(copied::field(child));
                const Word one = child - copied::copies(child) + 1;
                term.relevance = (fields << kHalf) | last_.layer.add_gains(one, row.data());
                term.copies = static_cast<Lane>(copied::copies(child));
                term.row = static_cast<std::uint32_t>(copied::node(child) * kWidth);
                for (std::size_t i = 0; i < row.size(); ++i) {
                    rows_[term.row + i / kLanes].lanes[i % kLanes] = static_cast<Lane>(row[i]);
                }
                node.last_fields |= fields;
            }
            if (gain != 0) add_term(0);
        }
    }

    PYPROBE_AVX512 void add_terms(Word entry) {
        const auto copies = static_cast<Lane>(copied::copies(entry));
        const Vector* rows = rows_.data();
        Part* parts = parts_.data();
        Vector* tables = tables_.data();
        for (const Term& term : nodes_[copied::node(entry)].terms) {
            parts[term.input].relevance |= term.relevance;
            parts[term.input].gain += term.gain * copies;
            const __m512i times = _mm512_set1_epi32(static_cast<int>(term.copies * copies));
            for (std::size_t i = 0; i < kWidth; ++i) {
                Vector* sum = tables + term.place + i;
                const __m512i gains = _mm512_load_si512(rows + term.row + i);
                _mm512_store_si512(sum, _mm512_add_epi32(_mm512_load_si512(sum),
                                                         _mm512_mullo_epi32(gains, times)));
            }
        }
    }

    PYPROBE_AVX512 void find_views(const View& view, std::span<const ColumnGroup> batch,
                                   Winnings<1> winnings) {
        views_.trim();
        const unsigned all = (1U << winnings.size()) - 1;
        Word digits = ~Word{0};
        unsigned open = 0;
        for (std::size_t number = 0; number < batch.size(); ++number) {
            const std::size_t entry = batch[number].first;
            if (view.entries[entry].gain != digits) {
                digits = view.entries[entry].gain;
                open = 0;
                for (std::size_t at = 0; at < winnings.size(); ++at) {
                    open |= unsigned{open_scatters_.at_last(winnings[at].first + digits)} << at;
                }
            }
            Part sum{0, static_cast<Lane>(digits)};
            for (std::size_t at = 0; at < view.fields; ++at) {
                const Part& part = parts_[view.inputs[entry * view.fields + at]];
                sum.relevance |= part.relevance;
                sum.gain += part.gain;
            }
            const Word key = views_.key_of(sum.relevance);
            Crossing& crossing = crossings_[number];
            crossing.gain = sum.gain;
            crossing.open_scatters = open;
            if (open != all) crossing.views[0] = views_.of(key);
            if (open != 0) crossing.views[1] = views_.of(key | kWithScatters);
        }
    }

    // `live` has the `count` fields of the last reel that the state can come to read.
    template <std::size_t kLive>
    PYPROBE_AVX512 void cross(std::size_t count, Word live, const View& view,
                              std::span<const ColumnGroup> batch, Winnings<1> winnings) {
        if constexpr (kLive > 1) {
            if (count < kLive) return cross<kLive - 1>(count, live, view, batch, winnings);
        }
        std::array<std::size_t, kLive> fields{};  // With none live, the first has a row of zeros.
        for (std::size_t i = 0; i < count; ++i, live &= live - 1) {
            fields[i] = static_cast<std::size_t>(std::countr_zero(live));
        }
        const std::size_t block_size = views_.block_size;
        for (std::size_t number = 0; number < batch.size(); ++number) {
            const ColumnGroup& group = batch[number];
            // NOLINTNEXTLINE(*-avoid-c-arrays): std::array would drop the type's attributes.
            __m512i rows[kLive][kWidth] = {};
            for (std::size_t at = 0; at < view.fields; ++at) {
                const std::size_t input = view.inputs[group.first * view.fields + at];
                const Vector* table = &tables_[input * table_size_];
                for (std::size_t i = 0; i < kLive; ++i) {
                    for (std::size_t j = 0; j < kWidth; ++j) {
                        const __m512i part = _mm512_load_si512(table + fields[i] * kWidth + j);
                        rows[i][j] = _mm512_add_epi32(rows[i][j], part);
                    }
                }
            }
            const Crossing& crossing = crossings_[number];
            for (std::size_t at = 0; at < winnings.size(); ++at) {
                const auto [won, weight] = winnings[at];
                const BlockViews::Slot last_view =
                    crossing.views[(crossing.open_scatters >> at) & 1];
                const __m512i base = _mm512_set1_epi32(static_cast<int>(won + crossing.gain));
                const Word product = weight.words[0] * group.weight;
                const __m512i factor = _mm512_set1_epi64(static_cast<long long>(product));
                Lane* amounts = amounts_.data() + queued_;
                Word* weights = weights_.data() + queued_;
                const Lane* block = views_.blocks(last_view);
                for (std::size_t done = 0; done < last_view.entries; done += kLanes) {
                    __m512i total = _mm512_add_epi32(base, _mm512_loadu_si512(block));
                    for (std::size_t i = 0; i < kLive; ++i) {
                        const __m512i letters = letters_in(block, fields[i]);
                        total = _mm512_add_epi32(
                            total,
                            _mm512_permutex2var_epi32(rows[i][0], letters, rows[i][kWidth - 1]));
                    }
                    _mm512_storeu_si512(amounts + done, total);
                    for (std::size_t half = 0; half < kLanes; half += kLanes / 2) {
                        _mm512_storeu_si512(weights + done + half,
                                            _mm512_mullo_epi64(factor, weights_in(block, half)));
                    }
                    block += block_size;
                }
                queued_ += last_view.entries;
                if (queued_ > kQueued) flush();
            }
        }
    }

    // These widen under a mask because GCC 12 warns about the plain forms' undefined operand.
    PYPROBE_AVX512 static __m512i letters_in(const Lane* block, std::size_t field) {
        const Lane* bytes = block + BlockViews::kLetters + field * BlockViews::kLanesPerField;
        return _mm512_maskz_cvtepu8_epi32(0xffff, _mm_loadu_epi8(bytes));
    }

    PYPROBE_AVX512 static __m512i weights_in(const Lane* block, std::size_t first) {
        const Lane* lanes = block + BlockViews::kWeights + first;
        return _mm512_maskz_cvtepu32_epi64(0xff, _mm256_loadu_epi32(lanes));
    }

    Stepper& before_;
    Stepper& last_;
    const OpenScatters& open_scatters_;
    Histogram<1>& finished_;
    const Control& control_;
    BlockViews views_;
    std::vector<Node> nodes_;
    std::vector<Vector> rows_;  // By node of the last reel, and never empty.
    std::vector<Part> parts_;   // By input; all 0 between states, as the tables are.
    std::size_t table_size_;
    std::vector<Vector> tables_;  // For each input, a row for each field of the last reel.
    std::array<Crossing, kBatch> crossings_;
    std::vector<Lane> amounts_;
    std::vector<Word> weights_;
    std::size_t queued_ = 0;
};

}  // namespace

std::unique_ptr<VectorFinisher> VectorFinisher::make(Simd simd, Stepper& before, Stepper& last,
                                                     const OpenScatters& open_scatters,
                                                     Histogram<1>& finished,
                                                     const Control& control) {
    const ReelLetters& reel = last.columns;
    std::size_t letters = 0;
    for (std::size_t field = 0; field < reel.fields(); ++field) {
        letters = std::max(letters, reel.letters_in(field));
    }
    const std::size_t width = (letters + kLanes - 1) / kLanes;
    // Each thread holds the two layers again, as terms and rows.
    const bool has_room = before.layer.bytes() + last.layer.bytes() <= last.views.max_bytes();
    const bool suits = simd == Simd::kAvx512 && has_room && (width == 1 || width == 2) &&
                       reel.fields() + 1 < kHalf &&
                       before.columns.inputs() * reel.fields() * width <= kMostTableVectors &&
                       std::reduce(reel.weights.begin(), reel.weights.end()) <= UINT32_MAX;
    if (!suits) return nullptr;
    if (width == 1)
        return std::make_unique<Avx512Finisher<1>>(before, last, open_scatters, finished, control);
    return std::make_unique<Avx512Finisher<2>>(before, last, open_scatters, finished, control);
}
#else
std::unique_ptr<VectorFinisher> VectorFinisher::make(Simd, Stepper&, Stepper&, const OpenScatters&,
                                                     Histogram<1>&, const Control&) {
    return nullptr;
}
#endif

}  // namespace pyprobe::slots::merge
