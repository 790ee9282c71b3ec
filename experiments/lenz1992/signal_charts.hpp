// The figure of a filter bank on one-dimensional signals, which Figs. 7-16 share.
#pragma once

#include <string>

#include "lenz1992/signal_runs.hpp"
#include "rflab/filters/quality.hpp"
#include "rflab/filters/signals.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::on_signals {

/// The recorded bank `key` in one row, each filter with its energy at the twins' frequencies.
Figure bank_figure(const Result& result, const std::string& key, const Twins& twins, Figure figure);

/// That figure for one of Figs. 7-16.
Figure bank_figure(const Result& result, int number, const Twins& twins, SignalSet set, Rule rule,
                   const std::string& remark);

}  // namespace rflab::lenz::on_signals
