#pragma once

namespace rflab {

/// Whether this process was forked and has not called exec since, as a worker of Python's
/// multiprocessing. It then has the state of its parent's thread pools, but not their threads.
bool is_forked_process();

}  // namespace rflab
