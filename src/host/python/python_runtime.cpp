#include "host/python/python_runtime.hpp"

#include <atomic>
#include <thread>

#include "host/hooks/frame.hpp"
#include "host/hooks/libraries.hpp"
#include "host/host.hpp"
#include "host/script/coverage_file.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"

namespace modproof::host {
namespace {

PythonRuntime* only_python = nullptr;

template <class Function>
Function* python_function(const char* name) {
  return reinterpret_cast<Function*>(hooks::library_function(name));
}

// These are in every Python 3.
struct PythonApi {
  template <class Function>
  struct Entry {
    Function* call;
    explicit Entry(const char* name) : call(python_function<Function>(name)) {
      if (call == nullptr) throw Error("its Python has no {}: it must be CPython 3.8 or later", name);
    }
  };
  Entry<int()> lock{"PyGILState_Ensure"};
  Entry<void(int)> unlock{"PyGILState_Release"};
  Entry<void*(const char*, const char*, int)> compile{"Py_CompileString"};
  Entry<void*(void*, void*, void*)> evaluate{"PyEval_EvalCode"};
  Entry<void*()> new_dictionary{"PyDict_New"};
  Entry<int(void*, const char*, void*)> put{"PyDict_SetItemString"};
  Entry<void*(void*, const char*)> get{"PyDict_GetItemString"};
  Entry<void*(const char*)> import{"PyImport_ImportModule"};
  Entry<void*(void*, void*, void*)> new_function{"PyCFunction_NewEx"};
  Entry<void*(void*, const char*, ...)> call_function{"PyObject_CallFunction"};
  Entry<void*(const char*)> new_text{"PyUnicode_FromString"};
  Entry<const char*(void*)> text_of{"PyUnicode_AsUTF8"};
  Entry<void(void*)> release{"Py_DecRef"};
  Entry<void()> print_error{"PyErr_Print"};
  Entry<int(int (*)(void*), void*)> interrupt{"Py_AddPendingCall"};
};

const PythonApi& python() {
  static const PythonApi api;
  return api;
}

// A game may have let go of the interpreter's lock while it shows a picture.
class InterpreterLock {
 public:
  InterpreterLock() = default;
  InterpreterLock(const InterpreterLock&) = delete;
  InterpreterLock& operator=(const InterpreterLock&) = delete;
  ~InterpreterLock() { api_.unlock.call(state_); }

 private:
  const PythonApi& api_ = python();
  int state_ = api_.lock.call();
};

void* checked(void* object) {
  if (object != nullptr) return object;
  python().print_error.call();
  throw Error("Python has raised an exception, which is in the log");
}

bool is_python_running() {
  auto* const answer = python_function<int()>("Py_IsInitialized");
  return answer != nullptr && answer() != 0;
}

}  // namespace

bool PythonRuntime::is_in_process() { return hooks::library_function("Py_IsInitialized") != nullptr; }

PythonRuntime::PythonRuntime(Host& host, const ScriptLanguage& language) : ScriptRuntime(host, language) {
  only_python = this;
  answer("tick", [&host](const Call&) {
    hooks::notice_tick();
    return Json(host.draws_this_frame);
  });
  answer("number_of_covered", [&host](const Call& call) {
    const auto number = number_of_covered(host.config, call.text(0));
    return number ? Json(*number) : Json();
  });
  offer("append_coverage", [&host](const Call& call) { append_coverage(host.config, display(call.args.at(0))); });
  if (auto* const listen = python_function<int(decltype(&hear_of_event), void*)>("PySys_AddAuditHook"))
    listen(hear_of_event, nullptr);
}

// Just before the interpreter runs the game's first line. A game that embeds it is found at its first frame.
int PythonRuntime::hear_of_event(const char* event, void* /*arguments*/, void* /*data*/) {
  if (!only_python->has_tried_ && std::string_view(event).starts_with("cpython.run_")) only_python->look_for_game();
  return 0;
}

void PythonRuntime::look_for_game() {
  if (has_tried_ || !is_python_running()) return;
  has_tried_ = true;
  try {
    attach();
  } catch (const std::exception& error) {
    dispatcher_ = nullptr;
    give_up(error.what());
  }
}

void PythonRuntime::attach() {
  constexpr int takes_one_argument = 8;
  constexpr int is_a_file = 257;
  static struct {
    const char* name = "serve";
    decltype(&serve_python) function = serve_python;
    int flags = takes_one_argument;
    const char* help = nullptr;
  } service;
  const PythonApi& api = python();
  const InterpreterLock lock;
  const fs::path start = os::module_path().parent_path() / "python" / "start.py";
  void* const globals = checked(api.new_dictionary.call());
  api.put.call(globals, "__builtins__", checked(api.import.call("builtins")));
  void* const code = checked(api.compile.call(os::read_file(start).c_str(), start.string().c_str(), is_a_file));
  checked(api.evaluate.call(code, globals, globals));
  dispatcher_ =
      checked(api.call_function.call(api.get.call(globals, "start"), "sO", start.parent_path().string().c_str(),
                                     checked(api.new_function.call(&service, nullptr, nullptr))));
  Json config = configuration();
  config["covered_files"] = host().config.covered_files;
  ask("configure", {config});
}

void* PythonRuntime::serve_python(void* /*self*/, void* message) {
  const char* const text = python().text_of.call(message);
  if (text == nullptr) return nullptr;
  const Answer answer = only_python->serve_parsed(Json::parse(text, nullptr, false));
  return python().new_text.call(to_marked_text(Json::array({answer.status, answer.result})).c_str());
}

std::optional<Json> PythonRuntime::exchange(const std::string& request, const std::vector<Json>& args) {
  static auto* const is_running = python_function<int()>("Py_IsInitialized");
  if (dispatcher_ == nullptr || is_running() == 0) throw CommandError(Cause::absent, "the game has no Python now");
  const PythonApi& api = python();
  const InterpreterLock lock;
  void* const text =
      checked(api.call_function.call(dispatcher_, "ss", request.c_str(), to_marked_text(args).c_str()));
  Json reply = Json::parse(api.text_of.call(text));
  api.release.call(text);
  return Answer{reply.at(0).get<modproof_status>(), std::move(reply.at(1))}.take();
}

void PythonRuntime::write_coverage() {
  if (!host().config.covered_files.empty()) ask_if_attached("write_coverage");
}

Names PythonRuntime::stack_of_hang(const std::function<Names()>& below) {
  static Names hung_at;
  static std::atomic<bool> has_answered = false;
  const auto look = [](void*) {
    try {
      if (!has_answered) hung_at = only_python->ask("stack").get<Names>();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the native stack is left
    }
    has_answered = true;
    return 0;
  };
  if (!is_attached()) return below();
  python().interrupt.call(look, nullptr);
  // The interpreter looks for such calls only when it has been asked for its lock.
  std::thread([] { const InterpreterLock lock; }).detach();
  await_interrupt(has_answered);
  return has_answered && !hung_at.empty() ? hung_at : below();
}

}  // namespace modproof::host
