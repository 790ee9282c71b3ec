// What the parts of yang.bases share. bases.cpp measures the functions one by one, and
// bases_arrangement.cpp measures how a component's functions go together.
#pragma once

#include "yang2007/trained.hpp"

namespace rflab::yang::bases {

/// The median correlation of a component's second function with a transformed copy of its first.
double median_copy_correlation(const Model& model);
/// The steps between neighbouring functions, and a translation block's common orientation.
void record_arrangements(const Context& context, Record& record);

}  // namespace rflab::yang::bases
