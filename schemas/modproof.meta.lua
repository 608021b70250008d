---@meta
-- What a *.test.lua has, for the Lua language server. `modproof schema lua` prints this file. It never runs.

---@class modproof.Change
---@field addons (string|{path: string})[]? in the place of those so far
---@field settings table<string, table<string, any>>? by addon, laid over those so far

---@class modproof.Options: modproof.Change
---@field env table? keys to change in the usual environment; with a `kind`, another one
---@field tags string[]?
---@field graphics boolean?
---@field timeout_s number? of game time
---@field fresh boolean? gets a start of its own
---@field skip string? why it is left out
---@field expect_fail string? why it is known to fail
---@field allow_log string[]? regexes for log lines that are no fault and no warning
---@field matrix table<string, any[]>? one test for each combination
---@field restart modproof.Change? what changes at its first restart
---@field quits (boolean|table)? the game must quit once the last function has returned, or at this step

---@class modproof.Mod
---@field settings table<string, any>
---@field storage string? a folder of the addon's own
---@field log fun(text: any)
---@field on_frame fun(callback: function)
---@field add_command fun(name: string, help: string, handler: function)
---@field add_action fun(name: string, help: string, handler: function)
---@field add_value fun(pattern: string, help: string, get: function, set: function?)
---@field add_event fun(name: string, help: string)
---@field emit fun(name: string, detail: any)
---@field read fun(path: string): any
---@field set fun(path: string, value: any): any
---@field command fun(name: string, ...: any): any

--- A player in Luanti. A place is a vector or "x,y,z"; a target may also be an ObjectRef or a name.
---@class modproof.Player
---@field player_name string
---@field place fun(self: modproof.Player, at: any, item: string, on: any?): string
---@field dig fun(self: modproof.Player, at: any)
---@field punch fun(self: modproof.Player, target: any)
---@field rightclick fun(self: modproof.Player, target: any)
---@field use fun(self: modproof.Player, item: string?, target: any?, secondary: boolean?)
---@field move fun(self: modproof.Player, from: string, to: string, count: integer?)
---@field craft fun(self: modproof.Player, item: string): string
---@field walk fun(self: modproof.Player, to: any): table
---@field look fun(self: modproof.Player, at: any)
---@field chat fun(self: modproof.Player, text: string): string?
---@field submit fun(self: modproof.Player, values: string|table)
---@field leave fun(self: modproof.Player)
---@field read fun(self: modproof.Player, path: string): any
---@field set fun(self: modproof.Player, path: string, value: any): any
---@field object fun(self: modproof.Player): any

---@class modproof.Context
---@field mod modproof.Mod
---@field equal fun(actual: any, expected: any, message: string?) compares tables by what they hold
---@field near fun(actual: number|table, expected: number|table, tolerance: number?, message: string?)
---@field matches fun(text: any, pattern: string, message: string?) with a Lua pattern
---@field raises fun(body: function, pattern: string?): any returns the error
---@field expect fun(holds: any, message: string?): boolean the test fails unless it holds, but goes on
---@field read fun(path: string): any
---@field set fun(path: string, value: any): any
---@field command fun(name: string, ...: any): any
---@field step fun(step: table, timeout_s: number?): any any step, as a test file has it
---@field wait fun(what: string|table, timeout_s: number?): any for an event, or as the step does
---@field log fun(regex: string, timeout_s: number?): string waits for a line
---@field at fun(screen: string, timeout_s: number?) waits for a screen
---@field frames fun(count: integer?)
---@field ms fun(duration: number)
---@field route fun(name: string)
---@field pad fun(what: string|table)
---@field key fun(what: string|table)
---@field mouse fun(what: string|table): integer[]
---@field type fun(text: string)
---@field capture fun(name: string): string
---@field join fun(name: string, options: {privs: string[]?, at: any}?): modproof.Player in Luanti
---@field player fun(name: string?): modproof.Player in Luanti: one that has joined, or else the tester
---@field refused fun(body: function): string in Luanti: the game must decline what a player does in it

---@alias modproof.Body fun(t: modproof.Context, data: any): any

---@class modproof
---@field test_host_on boolean
modproof = {}

--- Declares a test. The game is restarted between any two functions, and the later gets what the earlier returned.
---@param name string
---@param options modproof.Options
---@param ... modproof.Body
---@overload fun(name: string, ...: modproof.Body)
function modproof.test(name, options, ...) end

---@param hook fun(t: modproof.Context)
function modproof.before_each(hook) end

---@param hook fun(t: modproof.Context)
function modproof.after_each(hook) end

---@param id string
---@return modproof.Mod
function modproof.mod(id) end

function modproof.next_frame() end

---@param is_ready fun(): any
---@param min_frames integer?
---@param in_a_row integer?
function modproof.settle(is_ready, min_frames, in_a_row) end

--- To raise: it makes the test an error, and not a failure.
---@param message string
---@return any
function modproof.invalid(message) end

--- To raise: it lets a wait go on.
---@param message string
---@return any
function modproof.absent(message) end

--- An error to raise for a failure that is shown as it is given, with no place or stack added.
---@param message string
---@return table
function modproof.failed(message) end

---@param name string
---@param options modproof.Options
---@param body function
---@overload fun(name: string, body: function)
function describe(name, options, body) end

it, pending = modproof.test, modproof.test
before_each, after_each = modproof.before_each, modproof.after_each
setup, teardown = modproof.before_each, modproof.after_each

---@param finaliser function
function finally(finaliser) end
