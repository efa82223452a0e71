// incan oven bake
// c++ -std=c++20 embedder.cpp $(pkg-config --cflags --libs incan_vm) -o embedder
// ./embedder target/lib
#include <incan_vm.hpp>
#include <iostream>

using namespace incan::embed;

int main(int argc, char** argv) try {
  const Package ledger(argc > 1 ? argv[1] : "target/lib");
  int64_t balance = 500;

  Environment environment;
  environment.out = [](std::string_view bytes) { return (std::cout << bytes << std::flush) ? bytes.size() : 0; };
  environment.hosts["ledger.charge"] = {"ledger.charge", [&](const Value::List& arguments) -> Value {
                                          const int64_t cents = arguments[1].as_int();
                                          if (cents > balance) return false;
                                          balance -= cents;
                                          return true;
                                        }};
  environment.authority = {Authority::Mode::Governed, {{"ledger.spend", {{"account", "ada"}}}}};
  environment.limits.steps = 1'000'000;

  for (const char* account : {"ada", "bob"}) {
    const Outcome outcome = ledger.call("checkout", {account, Value::List{120, 900, 80}}, environment);
    if (outcome.failure) {
      std::cout << outcome.failure->message << '\n';
    } else {
      std::cout << "result: " << outcome.result.as_int() << " (" << outcome.result_type << ")\n";
    }
    std::cout << "operation receipts: " << outcome.operation_receipts.size() << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
