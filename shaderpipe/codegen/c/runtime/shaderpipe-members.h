/* The members of structs as data. Copied here by shaderpipe; do not edit. */
#ifndef SHADERPIPE_MEMBERS_H
#define SHADERPIPE_MEMBERS_H

#include "shaderpipe-core.h"

/* What a member is made of. A bool is stored as a SHADERPIPE_UINT32. */
typedef enum shaderpipe_scalar {
    SHADERPIPE_STRUCT,
    SHADERPIPE_FLOAT16,
    SHADERPIPE_FLOAT32,
    SHADERPIPE_FLOAT64,
    SHADERPIPE_INT8,
    SHADERPIPE_INT16,
    SHADERPIPE_INT32,
    SHADERPIPE_INT64,
    SHADERPIPE_UINT8,
    SHADERPIPE_UINT16,
    SHADERPIPE_UINT32,
    SHADERPIPE_UINT64,
    SHADERPIPE_ADDRESS,
    SHADERPIPE_BFLOAT16_BITS,
    SHADERPIPE_FLOATE4M3_BITS,
    SHADERPIPE_FLOATE5M2_BITS
} shaderpipe_scalar;

typedef struct shaderpipe_member {
    const char *name;
    const char *type; /* of one element, in the shader's language: "vec3", "Light" */
    uint64_t offset;  /* in the struct that holds it */
    uint64_t count;   /* 1 if it is no array, and 0 if it is a runtime-sized one */
    uint32_t stride;  /* between elements; 0 if it is no array */
    shaderpipe_scalar scalar;
    uint32_t rows;    /* a vector is one column */
    uint32_t columns;
    uint32_t matrix_stride; /* between columns, or between rows if `row_major` */
    bool row_major;
    const struct shaderpipe_struct *members; /* for SHADERPIPE_STRUCT */
} shaderpipe_member;

/* The element of an array of arrays is one with no name, and one member. */
typedef struct shaderpipe_struct {
    const char *name;
    uint64_t size;
    const shaderpipe_member *members;
    uint32_t member_count;
} shaderpipe_struct;

/* The `set` of a block of push constants. */
#define SHADERPIPE_PUSH UINT32_MAX

/* A table of these ends with one whose name is null. */
typedef struct shaderpipe_block {
    const char *name;
    uint32_t set;
    uint32_t binding;
    const shaderpipe_struct *type;
} shaderpipe_block;

#endif
