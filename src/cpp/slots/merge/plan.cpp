#include "slots/merge/plan.hpp"

#include <functional>
#include <numeric>

#include "slots/merge/column_rules.hpp"
#include "slots/merge/line_rule.hpp"
#include "slots/merge/minimizer.hpp"
#include "slots/reading_order.hpp"
#include "slots/tallies.hpp"

namespace pyprobe::slots::merge {

namespace {

// What one field of a column can show. A letter is a list of words, and letter 0 is the empty one.
struct Field {
    // Adds to `letter`, given the reel and the column as it landed and as symbol wins read it.
    std::function<void(std::size_t, const Column&, const Column&, std::vector<Word>& letter)> spell;
    std::vector<Interner> alphabets;  // By layer.
};

class Planner {
  public:
    Planner(const SpinTables& tables, Products products, const PlanContext& context)
        : tables_(tables),
          products_(products),
          context_(context),
          order_(reading_order(tables)),
          minimizer_(order_.size(), context),
          line_symbols_(order_.size(), {0}),
          line_letters_(order_.size()) {}

    Plan make() {
        if (tables_.wins != Wins::kLines) add_target_fields();
        for (const Scatter* scatter : context_.packing.tracked_scatters()) add_scatter(*scatter);
        for (std::size_t tally = 0; tally < tables_.tallies.size(); ++tally) {
            if (tables_.tallies[tally].fold == Fold::kStack) add_stack(tally);
        }
        if (tables_.wins == Wins::kLines) rows_ = tallest();
        if (rows_ + fields_.size() > kMaxFields) throw DoesNotFit();

        std::vector<std::vector<ReelLetters>> products;
        for (const Product& product : products_) {
            std::vector<ReelLetters>& reels = products.emplace_back();
            for (std::size_t layer = 0; layer < order_.size(); ++layer) {
                reels.push_back(read_columns(layer, product.reels[order_[layer]]));
            }
        }
        for (std::size_t layer = 0; layer < order_.size(); ++layer) {
            const std::vector<std::size_t> starts = first_inputs(layer);
            for (std::vector<ReelLetters>& reels : products) reels[layer].first_inputs = starts;
        }

        if (tables_.wins == Wins::kLines) add_lines();
        for (std::size_t field = 0; field < fields_.size(); ++field) {
            track_makers_[field](rows_ + field, ColumnRule(tables_, fields_[field].alphabets));
        }
        const Word bound = context_.packing.admit(most_credits_);
        return {minimizer_.finish(),
                std::move(products),
                std::move(explored_),
                tables_.most_wins,
                bound,
                bound <= UINT32_MAX && !context_.packing.holds_awards(),
                tables_.wins == Wins::kLines};
    }

  private:
    // Adds the track of a field, once all of its letters are known.
    using TrackMaker = std::function<void(std::size_t field, const ColumnRule&)>;

    std::size_t tallest() const {
        std::size_t rows = 0;
        for (const Reel& reel : tables_.reels) rows = std::max(rows, reel.heights.back().rows);
        return rows;
    }

    void add_field(decltype(Field::spell) spell, TrackMaker make_track) {
        Field& field = fields_.emplace_back(Field{std::move(spell), {}});
        field.alphabets.resize(order_.size());
        for (Interner& alphabet : field.alphabets) alphabet.intern({});
        track_makers_.push_back(std::move(make_track));
    }

    void add_lines() {
        std::vector<Fields> placings(tables_.lines.size());
        for (std::size_t line = 0; line < placings.size(); ++line) {
            for (const std::size_t reel : order_) {
                placings[line].push_back(tables_.lines[line][reel]);
            }
        }
        LineRule rule(tables_, order_, std::move(line_symbols_));
        // Shrunk alone first, since it is then copied for each line.
        Minimizer alone(order_.size(), context_);
        add_track(alone, rule, placings, Fields(order_.size(), 0));
        minimizer_.add(alone.finish(), placings);
    }

    void add_target_fields() {
        const bool ways = tables_.wins == Wins::kWays;
        for (const Target& target : tables_.targets) {
            add_fitting(target.fits, [&, ways](std::size_t field, const ColumnRule& reader) {
                if (ways) return add_at(field, WaysRule{reader, target.prizes, target.source});
                add_at(field, AnywhereRule{reader, target.prizes, target.source, false});
            });
        }
        const std::vector<const Wild*> rows = own_rows(tables_);
        if (ways && !rows.empty()) {
            return add_fitting(wilds_, [&](std::size_t field, const ColumnRule& reader) {
                add_at(field, WildWaysRule{reader});
            });
        }
        for (const Wild* wild : rows) {
            add_fitting(family_of(tables_, *wild),
                        [this, wild](std::size_t field, const ColumnRule& reader) {
                            add_at(field, AnywhereRule{reader, wild->prizes, wild->source, true});
                        });
        }
    }

    void add_fitting(const SymbolSet& fits, TrackMaker make_track) {
        const auto spell = [this, fits](std::size_t, const Column&, const Column& column,
                                        std::vector<Word>& letter) {
            for (const Symbol symbol : column.shown()) {
                if (!fits[symbol]) continue;
                const Word wild = wilds_[symbol] ? wins_as(symbol) : 0;
                letter.resize(letter.size() + (wild != 0 ? 1 : tables_.size_of(symbol)), wild);
            }
            std::ranges::sort(letter);
        };
        add_field(spell, std::move(make_track));
    }

    void add_scatter(const Scatter& scatter) {
        add_field(
            [&](std::size_t reel, const Column& landed, const Column&, std::vector<Word>& letter) {
                letter.resize(scatters_in(tables_, scatter, reel, landed));
            },
            [&](std::size_t field, const ColumnRule& reader) {
                add_at(field, AnywhereRule{reader, scatter.prizes, scatter.source, true});
            });
    }

    void add_stack(std::size_t tally) {
        add_field(
            [this, tally](std::size_t reel, const Column& landed, const Column&, auto& letter) {
                const Word bits = tally_on_reel(tables_.tallies[tally], reel, landed.shown());
                if (bits != 0) letter.push_back(bits);
            },
            [this, tally](std::size_t field, const ColumnRule& reader) {
                add_at(field, StackRule{reader, order_, context_.packing.place_of(tally)});
            });
    }

    Symbol wins_as(Symbol symbol) const {
        return tables_.wins_as.empty() ? symbol : tables_.wins_as[symbol];
    }

    template <typename Rule>
    void add_at(std::size_t field, Rule rule) {
        const Fields fields(order_.size(), static_cast<std::uint8_t>(field));
        add_track(minimizer_, rule, {fields}, fields);
    }

    // Gives the minimizer one copy, at `fields`, of a track that the game has at each placing.
    template <typename Rule>
    void add_track(Minimizer& minimizer, Rule& rule, const std::vector<Fields>& placings,
                   const Fields& fields) {
        const ExploredTrack track = explore(rule, order_.size(), context_, false);
        check_bounds(track.tracks, placings.size());
        minimizer.add(track.tracks, {fields});
        if (!tables_.keeps_steps) return;
        explored_.push_back(explore(rule, order_.size(), context_, true));
        explored_.back().placings = placings;
    }

    // Checks that `copies` of a track overflow neither credits nor copies.
    void check_bounds(const Tracks& tracks, Word copies) {
        struct Most {
            Word credits = 0;
            Word copies = 1;
        };
        std::vector<Most> next;
        for (std::size_t index = order_.size(); index-- > 0;) {
            const Layer& layer = tracks.layers[index];
            std::vector<Most> most(layer.nodes.size());
            for (std::size_t node = 0; node < most.size(); ++node) {
                for (std::size_t letter = 0; letter < layer.nodes[node].letters; ++letter) {
                    const Word gain = layer.gain_on(node, letter);
                    Most sum{gain == 0 ? 0 : context_.packing.credits_in(gain), 0};
                    for (const Word child : layer.children_on(node, letter)) {
                        const Most& each = next[copied::node(child)];
                        const Word times = copied::copies(child);
                        sum.credits =
                            checked_sum(sum.credits, checked_product(each.credits, times));
                        sum.copies = checked_sum(sum.copies, checked_product(each.copies, times));
                    }
                    most[node] = {std::max(most[node].credits, sum.credits),
                                  std::max(most[node].copies, sum.copies)};
                }
            }
            next = std::move(most);
        }
        most_credits_ = checked_sum(most_credits_, checked_product(next[0].credits, copies));
        most_copies_ = checked_sum(most_copies_, checked_product(next[0].copies, copies));
        if (most_copies_ > copied::kMaxCopies) throw DoesNotFit();
    }

    // All the rows of a reel share one alphabet, of the symbols that it can show.
    Word line_letter(std::size_t layer, Symbol symbol) {
        std::uint8_t& letter = line_letters_[layer][symbol];
        if (symbol != 0 && letter == 0) {
            letter = static_cast<std::uint8_t>(line_symbols_[layer].size());
            line_symbols_[layer].push_back(symbol);
        }
        return letter;
    }

    ReelLetters read_columns(std::size_t layer, const Columns& columns) {
        const std::size_t reel = order_[layer];
        const std::size_t fields = rows_ + fields_.size();
        Interner distinct;
        std::vector<Word> weights;
        std::vector<Word> key(fields + 1);
        std::vector<Word> letter;
        for (const Column& landed : columns) {
            context_.control.check();
            if (distinct.bytes() > context_.max_bytes) throw DoesNotFit();
            const Column column = expanded(tables_, landed);
            for (std::size_t row = 0; row < rows_; ++row) {
                key[row] = line_letter(layer, wins_as(column.cells[row]));
            }
            for (std::size_t field = 0; field < fields_.size(); ++field) {
                letter.clear();
                fields_[field].spell(reel, landed, column, letter);
                key[rows_ + field] =
                    letter.empty() ? 0 : fields_[field].alphabets[layer].intern(letter);
            }
            key[fields] = context_.packing.digits_of(reel, landed);
            const std::size_t number = distinct.intern(key);
            weights.resize(distinct.size());
            weights[number] += landed.weight;
        }
        std::vector<std::size_t> by_gain(weights.size());
        std::iota(by_gain.begin(), by_gain.end(), 0);
        std::ranges::sort(by_gain, {},
                          [&](std::size_t i) { return std::pair(distinct[i].back(), i); });

        ReelLetters made;
        for (const std::size_t number : by_gain) {
            for (std::size_t field = 0; field < fields; ++field) {
                made.letters.push_back(static_cast<std::uint32_t>(distinct[number][field]));
            }
            made.gains.push_back(distinct[number].back());
            made.scatter_gains.push_back(context_.packing.scatter_code(made.gains.back()));
            made.weights.push_back(weights[number]);
        }
        return made;
    }

    std::vector<std::size_t> first_inputs(std::size_t layer) const {
        std::vector<std::size_t> starts{0};
        while (starts.size() <= rows_)
            starts.push_back(starts.back() + line_symbols_[layer].size());
        for (const Field& field : fields_) {
            starts.push_back(starts.back() + field.alphabets[layer].size());
        }
        if (starts.back() > UINT16_MAX) throw DoesNotFit();
        return starts;
    }

    const SpinTables& tables_;
    Products products_;
    const PlanContext& context_;
    std::vector<std::size_t> order_;
    const SymbolSet wilds_ = all_wilds(tables_);
    Minimizer minimizer_;
    std::size_t rows_ = 0;                           // A line game's first fields are its rows.
    std::vector<std::vector<Symbol>> line_symbols_;  // By layer and letter.
    std::vector<std::array<std::uint8_t, kMaxSymbols>> line_letters_;
    std::vector<Field> fields_;
    std::vector<TrackMaker> track_makers_;
    std::vector<ExploredTrack> explored_;
    Word most_credits_ = 0;
    Word most_copies_ = 0;
};

}  // namespace

Plan make_plan(const SpinTables& tables, Products products, const PlanContext& context) {
    return Planner(tables, products, context).make();
}

}  // namespace pyprobe::slots::merge
