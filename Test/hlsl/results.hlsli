// The words that `shaderc-watch-bench expectations` compares with a shader's comments.
RWStructuredBuffer<uint> results : register(u0);
static uint written;

void put(uint value) { results[written++] = value; }
void put(int value) { put(asuint(value)); }
void put(float value) { put(asuint(value)); }
void put(bool value) { put(value ? 1u : 0u); }
