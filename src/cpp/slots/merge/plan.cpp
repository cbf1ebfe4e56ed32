#include "slots/merge/plan.hpp"

#include <numeric>

#include "slots/merge/column_rules.hpp"
#include "slots/merge/line_rule.hpp"
#include "slots/merge/minimizer.hpp"
#include "slots/reading_order.hpp"

namespace pyprobe::slots::merge {

namespace {

class Planner {
  public:
    Planner(const SpinTables& tables, const std::vector<Columns>& reels, const Workshop& workshop)
        : tables_(tables),
          reels_(reels),
          workshop_(workshop),
          order_(reading_order(tables)),
          minimizer_(order_.size(), workshop) {}

    Plan make() {
        if (tables_.wins == Wins::kLines) {
            plan_lines();
        } else {
            plan_targets();
        }
        return {minimizer_.finish(), std::move(signed_), workshop_.packing.admit(most_credits_)};
    }

  private:
    void plan_lines() {
        std::vector<std::vector<Symbol>> symbols(order_.size(), {0});
        std::vector<Slots> placings(tables_.lines.size());
        for (std::size_t layer = 0; layer < order_.size(); ++layer) {
            const std::size_t reel = order_[layer];
            for (std::size_t line = 0; line < placings.size(); ++line) {
                placings[line].push_back(tables_.lines[line][reel]);
            }
            std::array<Word, kMaxSymbols> sign_of{};
            const std::size_t rows = reels_[reel][0].rows;
            sign_columns(reel, rows, [&](const Column& column, std::size_t row) {
                const Symbol symbol = column.cells[row];
                if (symbol != 0 && sign_of[symbol] == 0) {
                    sign_of[symbol] = symbols[layer].size();
                    symbols[layer].push_back(symbol);
                }
                return sign_of[symbol];
            });
            for (std::size_t row = 0; row < rows; ++row) add_slot(symbols[layer].size());
        }
        LineRule rule(tables_, order_, std::move(symbols));
        // Shrunk alone first, since it is then copied for each line.
        Minimizer alone(order_.size(), workshop_);
        alone.add(bounded(rule, placings.size()), {Slots(order_.size(), 0)});
        minimizer_.add(alone.finish(), placings);
    }

    void plan_targets() {
        const SymbolSet wilds = all_wilds(tables_);
        std::vector<SymbolSet> fits;
        std::vector<const std::vector<Prize>*> rows;
        for (const Target& target : tables_.targets) {
            fits.push_back(target.fits);
            rows.push_back(&target.prizes);
        }
        const bool ways = tables_.wins == Wins::kWays;
        for (const Wild& wild : tables_.wilds) {
            if (wild.prizes.empty()) continue;
            fits.push_back(ways ? wilds : SymbolSet().set(wild.symbol));
            rows.push_back(&wild.prizes);
            if (ways) break;
        }
        if (fits.size() > kMaxSlots) throw DoesNotFit();

        std::vector<std::vector<Interner>> signs(fits.size(), std::vector<Interner>(order_.size()));
        std::vector<Word> shown;
        for (const std::size_t reel : order_) {
            for (auto& of_slot : signs) of_slot[reel].intern({});
            sign_columns(reel, fits.size(), [&](const Column& column, std::size_t slot) {
                shown.clear();
                for (const Symbol symbol : std::span(column.cells).first(column.rows)) {
                    if (fits[slot][symbol]) shown.push_back(wilds[symbol] ? symbol : 0);
                }
                std::ranges::sort(shown);
                return shown.empty() ? 0 : signs[slot][reel].intern(shown);
            });
            for (const auto& of_slot : signs) add_slot(of_slot[reel].size());
        }
        for (std::size_t slot = 0; slot < fits.size(); ++slot) {
            const ColumnRule reader(tables_, signs[slot]);
            const bool own_row = slot >= tables_.targets.size();
            if (!ways) {
                add_at(slot, AnywhereRule{reader, *rows[slot], own_row});
            } else if (own_row) {
                add_at(slot, WildWaysRule{reader});
            } else {
                add_at(slot, WaysRule{reader, *rows[slot]});
            }
        }
    }

    template <typename Rule>
    void add_at(std::size_t slot, Rule rule) {
        minimizer_.add(bounded(rule, 1), {Slots(order_.size(), static_cast<std::uint8_t>(slot))});
    }

    // Explores a rule, and checks that `copies` of it overflow neither credits nor copies.
    template <typename Rule>
    Tracks bounded(Rule& rule, Word copies) {
        Tracks tracks = explore(rule, order_.size(), workshop_);
        struct Most {
            Word credits = 0;
            Word copies = 1;
        };
        std::vector<Most> next;
        for (std::size_t index = order_.size(); index-- > 0;) {
            const Layer& layer = tracks.layers[index];
            std::vector<Most> most(layer.nodes.size());
            for (std::size_t node = 0; node < most.size(); ++node) {
                for (std::size_t sign = 0; sign < rule.signs(index); ++sign) {
                    const Word gain = layer.gain_on(node, sign);
                    Most sum{gain == 0 ? 0 : workshop_.packing.credits_in(gain), 0};
                    for (const Word child : layer.children_on(node, sign)) {
                        const Most& each = next[held::node(child)];
                        const Word times = held::copies(child);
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
        if (most_copies_ > held::kMaxCopies) throw DoesNotFit();
        return tracks;
    }

    template <typename SignOf>
    void sign_columns(std::size_t reel, std::size_t slots, const SignOf& sign_of) {
        Interner distinct;
        std::vector<Word> weights;
        std::vector<Word> key(slots + 1);
        for (const Column& landed : reels_[reel]) {
            workshop_.control.check();
            if (distinct.bytes() > workshop_.max_bytes) throw DoesNotFit();
            const Column column = expanded(tables_, landed);
            for (std::size_t slot = 0; slot < slots; ++slot) key[slot] = sign_of(column, slot);
            key[slots] = workshop_.packing.scatters_in(reel, landed);
            const std::size_t number = distinct.intern(key);
            weights.resize(distinct.size());
            weights[number] += landed.weight;
        }
        std::vector<std::size_t> by_gain(weights.size());
        std::iota(by_gain.begin(), by_gain.end(), 0);
        std::ranges::sort(by_gain, {},
                          [&](std::size_t i) { return std::pair(distinct[i].back(), i); });

        SignedColumns& made = signed_.emplace_back();
        for (const std::size_t number : by_gain) {
            for (std::size_t slot = 0; slot < slots; ++slot) {
                made.signs.push_back(static_cast<std::uint32_t>(distinct[number][slot]));
            }
            made.gains.push_back(distinct[number].back());
            made.weights.push_back(weights[number]);
        }
    }

    void add_slot(std::size_t signs) {
        SignedColumns& made = signed_.back();
        made.first_cells.push_back(made.cells() + signs);
        if (made.cells() > UINT16_MAX) throw DoesNotFit();
    }

    const SpinTables& tables_;
    const std::vector<Columns>& reels_;
    const Workshop& workshop_;
    std::vector<std::size_t> order_;
    Minimizer minimizer_;
    std::vector<SignedColumns> signed_;
    Word most_credits_ = 0;
    Word most_copies_ = 0;
};

}  // namespace

Plan make_plan(const SpinTables& tables, const std::vector<Columns>& reels,
               const Workshop& workshop) {
    return Planner(tables, reels, workshop).make();
}

}  // namespace pyprobe::slots::merge
