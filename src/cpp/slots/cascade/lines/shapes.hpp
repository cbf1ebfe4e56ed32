// What the columns of one reel show as a cascade goes on.
//
// Columns that have lost the same rows have each cell from the same place: a row that landed, or so
// many stops above it. That is their *shape*. A set of columns is then always a set of the columns
// that landed, and it is split by a table for each place, its *plane*.
#pragma once

#include "slots/cascade/lines/column_bits.hpp"
#include "slots/cascade/lines/filters.hpp"
#include "slots/cascade/lines/sums.hpp"
#include "slots/tallies.hpp"

namespace pyprobe::slots::cascade {

template <std::size_t W>
class Shapes {
  public:
    using Bits = ColumnBits<W>;

    // The columns that add the same part to the sums.
    struct Kind {
        Bits columns;
        Id part;
    };

    Shapes(const LineGame& game, std::size_t layer, Filters& filters, Sums& sums)
        : tables_(game.tables),
          layer_(game.layers[layer]),
          filters_(filters),
          sums_(sums),
          symbols_(tables_.symbols),
          marked_(filters.where([&](Symbol a, Symbol b) { return add_alike(a, b); })),
          expands_(std::ranges::any_of(layer_.symbols, [&](Symbol symbol) {
              return std::ranges::any_of(tables_.wilds, [&](const Wild& wild) {
                  return wild.expands && wild.symbol == symbol;
              });
          })) {
        // Plane 0 is for the rows past a column's height.
        add_plane(Bits::kSize, [](Id) { return Symbol{0}; });
    }

    // The shape of a block as it landed.
    Id landed(Id block) {
        return landed_.remembered({block}, [&] {
            Planes planes{};
            for (std::size_t row = 0; row < column_of(block, 0).rows; ++row) {
                planes[row] = add_plane(layer_.blocks[block].columns.size(),
                                        [&](Id at) { return column_of(block, at).cells[row]; });
            }
            return id_of(block, 0, planes);
        });
    }

    Id dropped(Id shape, RowBits removed) {
        return dropped_.remembered({paired(shape, removed)},
                                   [&] { return dropped_anew(shape, removed); });
    }

    // The most that a column adds to any scatter's count.
    std::size_t most(Id shape) const { return shapes_[shape].most; }

    // What tells columns apart on each screen, and on the last. Both last until a shape is made.
    std::span<const Kind> screen_kinds(Id shape) const { return kinds(shapes_[shape].on_screen); }
    std::span<const Kind> end_kinds(Id shape) const { return kinds(shapes_[shape].at_end); }

    // The cells of one of the columns.
    Column shown(Id shape, const Bits& columns) const {
        return shown(shapes_[shape].block, shapes_[shape].landed, columns.first());
    }

    // The letter that one column shows to the lines.
    Letter letter(Id shape, std::size_t column, const AskedRow& asked) const {
        return asked.filter->letters[cells_[shapes_[shape].read[asked.row] * Bits::kSize + column]];
    }

    // Calls visit(part, letters) for each part that the lines see alike. It must make no shape.
    template <typename Visit>
    void split(Id shape, const Bits& columns, AskedRows rows, const Visit& visit) {
        split(shapes_[shape].read, columns, rows, visit);
    }

    // The same for the parts in which scatters and tallies see the same in each row.
    template <typename Visit>
    void split_by_marks(Id shape, const Bits& columns, const Visit& visit) {
        std::array<AskedRow, kMaxRows> rows;
        const std::uint8_t height = column_of(shapes_[shape].block, 0).rows;
        for (std::uint8_t row = 0; row < height; ++row) rows[row] = {&filters_[marked_], row};
        split(shapes_[shape].landed, columns, std::span(rows).first(marked_ != 0 ? height : 0),
              [&](const Bits& part, const Letters&) { visit(part); });
    }

    std::size_t bytes() const {
        return bytes_of(shapes_) + bytes_of(cells_) + bytes_of(showing_) + bytes_of(kinds_) +
               ids_.bytes() + dropped_.bytes() + above_.bytes();
    }

  private:
    using Planes = std::array<Id, kMaxRows>;

    struct Shape {
        Id block;
        Id fallen;  // The cells that have come in, modulo the length of the strip.
        Id most;
        Range on_screen;
        Range at_end;
        Planes read;  // With wilds expanded.
        Planes landed;
    };

    const Column& column_of(Id block, Id at) const {
        return layer_.columns[layer_.blocks[block].columns.first + at];
    }

    std::span<const Kind> kinds(Range range) const {
        return {kinds_.data() + range.first, range.size()};
    }

    bool add_alike(Symbol a, Symbol b) const {
        const auto counts = [&](const Scatter& each) { return each.symbols[a] == each.symbols[b]; };
        const auto adds = [&](const Tally& tally) {
            return tally.on_reels.empty() || tally.amounts[a] == tally.amounts[b];
        };
        return std::ranges::all_of(tables_.scatters, counts) &&
               std::ranges::all_of(tables_.tallies, adds);
    }

    Column shown(Id block, const Planes& planes, std::size_t at) const {
        Column column = column_of(block, static_cast<Id>(at));
        for (std::size_t row = 0; row < column.rows; ++row) {
            column.cells[row] = cells_[planes[row] * Bits::kSize + at];
        }
        return column;
    }

    template <typename Visit>
    void split(const Planes& planes, Bits rest, AskedRows rows, const Visit& visit) {
        Letters letters;
        if (rest.is_single()) {
            const Symbol* const cells = &cells_[rest.first()];
            for (std::size_t at = 0; at < rows.size(); ++at) {
                letters[at] = rows[at].filter->letters[cells[planes[rows[at].row] * Bits::kSize]];
            }
            return visit(rest, letters);
        }
        std::array<const Symbol*, kMaxRows> cells;
        std::array<const Bits*, kMaxRows> by_letter;
        Bits* room = alike_.data();
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const Filter& filter = *rows[at].filter;
            const std::size_t plane = planes[rows[at].row];
            cells[at] = &cells_[plane * Bits::kSize];
            const Bits* const showing = &showing_[plane * symbols_];
            Bits* const alike = room++;
            by_letter[at] = alike;
            Bits others = rest;
            for (const Symbol symbol : filter.symbols) {
                *room++ = {};
                alike[filter.letters[symbol]] |= showing[symbol];
                others.remove(showing[symbol]);
            }
            alike[0] = others;
        }
        while (rest) {
            const std::size_t column = rest.first();
            Bits part = rest;
            for (std::size_t at = 0; at < rows.size(); ++at) {
                const Letter letter = rows[at].filter->letters[cells[at][column]];
                part &= by_letter[at][letter];
                letters[at] = letter;
            }
            rest.remove(part);
            visit(part, letters);
        }
    }

    template <typename SymbolOf>
    Id add_plane(Id columns, const SymbolOf& symbol_of) {
        const std::size_t plane = cells_.size() / Bits::kSize;
        cells_.resize(cells_.size() + Bits::kSize);
        showing_.resize(showing_.size() + symbols_);
        for (Id at = 0; at < columns; ++at) {
            const Symbol symbol = cells_[plane * Bits::kSize + at] = symbol_of(at);
            showing_[plane * symbols_ + symbol].add(at);
        }
        return static_cast<Id>(plane);
    }

    PYPROBE_OUT_OF_LINE Id dropped_anew(Id from, RowBits removed) {
        const Id block = shapes_[from].block;
        Id fallen = shapes_[from].fallen;
        Planes planes = shapes_[from].landed;
        std::size_t empty = column_of(block, 0).rows;
        for (std::size_t row = empty; row-- > 0;) {
            if (((Word{removed} >> row) & 1) == 0) planes[--empty] = planes[row];
        }
        const std::vector<Symbol>& strip = tables_.reels[layer_.reel].strip;
        const Id stops = next_id(strip);
        while (empty > 0) {
            fallen = (fallen + 1) % stops;
            planes[--empty] = above_.remembered({paired(block, fallen)}, [&] {
                return add_plane(layer_.blocks[block].columns.size(), [&](Id at) {
                    return strip[(column_of(block, at).stop + stops - fallen) % stops];
                });
            });
        }
        return id_of(block, fallen, planes);
    }

    Id id_of(Id block, Id fallen, const Planes& planes) {
        std::array<Word, 1 + kMaxRows / 2> key{paired(block, fallen)};
        std::ranges::copy(std::bit_cast<std::array<Word, kMaxRows / 2>>(planes), key.begin() + 1);
        const Id shape = ids_.intern(key);
        if (shape < shapes_.size()) return shape;
        shapes_.push_back({block, fallen, 0, {}, {}, planes, planes});
        if (expands_) expand(shapes_.back());
        find_kinds(shape);
        return shape;
    }

    void expand(Shape& shape) {
        Columns columns(layer_.blocks[shape.block].columns.size());
        for (std::size_t at = 0; at < columns.size(); ++at) {
            columns[at] = expanded(tables_, shown(shape.block, shape.landed, at));
        }
        for (std::size_t row = 0; row < columns[0].rows; ++row) {
            shape.read[row] =
                add_plane(next_id(columns), [&](Id at) { return columns[at].cells[row]; });
        }
    }

    void find_kinds(Id id) {
        Shape& shape = shapes_[id];
        const Bits all = Bits::of({0, layer_.blocks[shape.block].columns.size()});
        const auto find = [&](bool counts, bool tallies) {
            const Id first = next_id(kinds_);
            if (!counts && !tallies) {
                kinds_.push_back({all, 0});
                return Range{first, first + 1};
            }
            split_by_marks(id, all, [&](const Bits& columns) {
                const Column column = shown(id, columns);
                sums_.begin(part_, layer_.reel, column, counts);
                shape.most = std::max(shape.most, static_cast<Id>(std::ranges::max(part_)));
                if (tallies) sums_.put_screen(part_, layer_.reel, column, {});
                const Id part = sums_.id_of(part_);
                auto kind =
                    std::ranges::find(kinds_.begin() + first, kinds_.end(), part, &Kind::part);
                if (kind == kinds_.end()) kind = kinds_.insert(kind, {{}, part});
                kind->columns |= columns;
            });
            return Range{first, next_id(kinds_)};
        };
        shape.on_screen = find(tables_.scatters_each, tables_.by_screen);
        shape.at_end = find(!tables_.scatters_each, needs_records(tables_));
    }

    const SpinTables& tables_;
    const LayerColumns& layer_;
    const Filters& filters_;
    Sums& sums_;
    std::size_t symbols_;
    Id marked_;  // The filter of scatters and tallies.
    bool expands_;

    std::vector<Symbol> cells_;  // By plane and column.
    std::vector<Bits> showing_;  // By plane and symbol.
    std::vector<Shape> shapes_;
    std::vector<Kind> kinds_;
    Interner ids_;
    WordMap<1, Id> landed_;
    WordMap<1, Id> dropped_;
    WordMap<1, Id> above_;
    std::vector<Bits> alike_{kMaxRows * symbols_};
    std::vector<Word> part_;
};

}  // namespace pyprobe::slots::cascade
