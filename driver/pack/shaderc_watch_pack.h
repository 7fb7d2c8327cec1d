/* Reads a shaderc-watch pack in place: C99 or C++, no allocation. MIT OR Apache-2.0.
 *
 *     swp_pack pack;
 *     size_t size;
 *     if (swp_open(&pack, bytes, byte_count) != SWP_OK) ...
 *     const void *code = swp_find(&pack, "pbr.frag:SHADOWS=2,SKINNED=1", &size);
 *
 * A module is little-endian words, aligned to four bytes if the pack is. */
#ifndef SHADERC_WATCH_PACK_H
#define SHADERC_WATCH_PACK_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum { SWP_OK, SWP_NOT_A_PACK, SWP_NEWER_VERSION, SWP_DAMAGED } swp_result;

typedef struct {
    const unsigned char *bytes, *entries, *modules, *keys;
    uint32_t count; /* of keys */
} swp_pack;

static inline uint64_t swp_number(const unsigned char *at, int size) {
    uint64_t number = 0;
    while (size--) number = number << 8 | at[size];
    return number;
}

/* Checks the tables, so that nothing in them can lead outside the bytes. */
static inline swp_result swp_open(swp_pack *pack, const void *data, size_t size) {
    const unsigned char *bytes = (const unsigned char *)data;
    memset(pack, 0, sizeof *pack);
    if (size < 8 || memcmp(bytes, "SHDRPACK", 8) != 0) return SWP_NOT_A_PACK;
    if (size < 32 || swp_number(bytes + 8, 4) == 0) return SWP_DAMAGED;
    if (swp_number(bytes + 8, 4) > 1) return SWP_NEWER_VERSION;

    uint64_t count = swp_number(bytes + 12, 4), module_count = swp_number(bytes + 16, 4);
    uint64_t key_size = swp_number(bytes + 20, 4);
    uint64_t modules = 32 + 12 * count, keys = modules + 32 * module_count;
    if (swp_number(bytes + 24, 8) != size || keys + key_size > size) return SWP_DAMAGED;
    for (const unsigned char *entry = bytes + 32; entry < bytes + modules; entry += 12) {
        if (swp_number(entry, 4) + swp_number(entry + 4, 4) > key_size) return SWP_DAMAGED;
        if (swp_number(entry + 8, 4) >= module_count) return SWP_DAMAGED;
    }
    for (const unsigned char *module = bytes + modules; module < bytes + keys; module += 32) {
        uint64_t offset = swp_number(module, 8), length = swp_number(module + 8, 8);
        if (offset > size || length > size - offset || (offset | length) % 4) return SWP_DAMAGED;
    }
    pack->bytes = bytes;
    pack->entries = bytes + 32;
    pack->modules = bytes + modules;
    pack->keys = bytes + keys;
    pack->count = (uint32_t)count;
    return SWP_OK;
}

/* The key at an index below pack->count. It does not end with a zero. */
static inline const char *swp_key(const swp_pack *pack, uint32_t index, size_t *length) {
    const unsigned char *entry = pack->entries + 12 * (size_t)index;
    *length = (size_t)swp_number(entry + 4, 4);
    return (const char *)pack->keys + swp_number(entry, 4);
}

/* The module at an index below pack->count, and its size in bytes. */
static inline const void *swp_module(const swp_pack *pack, uint32_t index, size_t *size) {
    const unsigned char *module = pack->modules + 32 * swp_number(pack->entries + 12 * (size_t)index + 8, 4);
    *size = (size_t)swp_number(module + 8, 8);
    return pack->bytes + swp_number(module, 8);
}

/* The module of a key and its size in bytes, or NULL. */
static inline const void *swp_find(const swp_pack *pack, const char *key, size_t *size) {
    size_t wanted = strlen(key), length;
    uint32_t low = 0, high = pack->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const char *other = swp_key(pack, middle, &length);
        int order = memcmp(key, other, wanted < length ? wanted : length);
        if (order == 0 && wanted == length) return swp_module(pack, middle, size);
        if (order < 0 || (order == 0 && wanted < length)) high = middle; else low = middle + 1;
    }
    return NULL;
}

#endif
