// The default identity has its own file, so that the linker takes it only if the program defines none.
#include "identity.hpp"

ladder::Identity ladder::identity() { return {"", "", ""}; }
