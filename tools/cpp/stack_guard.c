// Debian builds its wasm compiler runtime with a stack protector, whose two symbols its C library lacks.

unsigned long __stack_chk_guard = 0x5eed5eed;

void __stack_chk_fail(void) { __builtin_trap(); }
