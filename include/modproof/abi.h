/* The C interface between the modproof host and a native mod.
 *
 * Within one MODPROOF_ABI, structures only grow at their end. Every function is called on the game's thread,
 * between two frames. A pointer is borrowed for the length of the call: copy what you keep. Text is UTF-8. */
#ifndef MODPROOF_ABI_H
#define MODPROOF_ABI_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this header is C. */
#include <stddef.h>
#include <stdint.h>

#define MODPROOF_ABI 1

#ifdef _WIN32
#define MODPROOF_EXPORT __declspec(dllexport)
#else
#define MODPROOF_EXPORT __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { MODPROOF_NULL, MODPROOF_BOOL, MODPROOF_NUMBER, MODPROOF_TEXT, MODPROOF_LIST, MODPROOF_OBJECT };

/* A JSON value. Its layout is fixed, as lists of it are arrays. */
typedef struct modproof_value {
  uint32_t kind;
  double number;                      /* NUMBER; 0 or 1 for BOOL */
  const char* text;                   /* TEXT: `size` bytes */
  const struct modproof_value* items; /* LIST, OBJECT: `size` items */
  size_t size;
  const char* key; /* set on the items of an OBJECT */
} modproof_value;

/* With FAILED, INVALID or ABSENT, the sink gets the message as TEXT. */
typedef uint32_t modproof_status;
enum {
  MODPROOF_OK,
  MODPROOF_PENDING, /* not finished: ask again after the next frame */
  MODPROOF_FAILED,  /* it did not work: a test fails */
  MODPROOF_INVALID, /* the request makes no sense: a test cannot be judged */
  MODPROOF_ABSENT   /* not there now, though it may come: a wait goes on waiting */
};

/* Where a result goes. `put` copies it. */
typedef struct modproof_sink {
  void (*put)(void* context, const modproof_value* value);
  void* context;
} modproof_sink;

typedef struct modproof_call {
  const modproof_value* args; /* a LIST */
  modproof_sink reply;
  void* state;        /* null at first; kept for the handler while it answers PENDING */
  uint32_t cancelled; /* the caller gave up on a PENDING call: free `state` and return */
} modproof_call;

typedef modproof_status (*modproof_handler)(void* context, modproof_call* call);

/* The host as one mod sees it. Each function takes the same structure as `self`. */
typedef struct modproof_host modproof_host;
struct modproof_host {
  uint32_t abi;
  uint32_t size; /* of this structure: tells which later additions the host has */
  uint32_t test_host_on;
  const char* storage; /* a folder of the addon's own, valid while the mod is loaded */

  void (*log)(const modproof_host* self, const char* text);
  void (*settings)(const modproof_host* self, modproof_sink result);

  /* Registrations last until the mod is unloaded. Any status but OK from a frame handler faults the mod. */
  void (*on_frame)(const modproof_host* self, modproof_handler handler, void* context);
  modproof_status (*add_command)(const modproof_host* self, const char* name, const char* help,
                                 modproof_handler handler, void* context, modproof_sink error);
  /* `get` receives the indices of the path; `set`, which may be null, those and then the new value. */
  modproof_status (*add_value)(const modproof_host* self, const char* pattern, const char* help,
                               modproof_handler get, void* get_context, modproof_handler set, void* set_context,
                               modproof_sink error);
  modproof_status (*add_event)(const modproof_host* self, const char* name, const char* help, modproof_sink error);
  modproof_status (*emit)(const modproof_host* self, const char* event, const char* detail, modproof_sink error);

  /* Runs a host command; `as` may be null. After PENDING, `poll` the ticket once a frame, or `cancel` it. */
  modproof_status (*invoke)(const modproof_host* self, const char* command, const modproof_value* args,
                            const modproof_value* as, modproof_sink result, uint64_t* ticket);
  modproof_status (*poll)(const modproof_host* self, uint64_t ticket, modproof_sink result);
  void (*cancel)(const modproof_host* self, uint64_t ticket);

  /* A row of the game pack: the address of a symbol or byte signature, or an offset. */
  modproof_status (*row)(const modproof_host* self, const char* name, uintptr_t* value, modproof_sink error);

  /* As add_command, for work that a script follows by a ticket. The handler's result is the outcome. */
  modproof_status (*add_action)(const modproof_host* self, const char* name, const char* help,
                                modproof_handler handler, void* context, modproof_sink error);
};

typedef struct modproof_mod {
  uint32_t abi;
  const char* name;
  const char* version;
  const char* game; /* the id of the pack it is made for, or "*" for any */
  modproof_status (*load)(const modproof_host* host, void** state, modproof_sink error);
  void (*unload)(void* state);
} modproof_mod;

/* The one function that a mod exports. A test library also exports a modproof_handler for each test, named
 * modproof_test_<name>, whose context is the `state` that `load` gave. */
MODPROOF_EXPORT const modproof_mod* modproof_mod_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
