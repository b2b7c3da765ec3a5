"""The probes of built-in functions pass a right driver, and blame only the function at fault."""


def case(workload, functions, types, widths):
    params = {"functions": functions, "types": types, "widths": widths}
    return {"workload": workload, "name": workload, "params": params}


MATH = case("math", ["exp", "frexp", "ceil"], ["float"], [1, 3])


def test_right_functions_pass_with_their_worst_error(clvet):
    cases = [
        MATH,
        case("convert", ["convert_char_sat_rtp", "convert_float_rtz"], ["long", "double"], [3]),
        case("vector", ["vstore", "vload_local", "vstore_half_rtn"], ["float"], [3]),
    ]
    outcome = clvet.run(clvet.write("suite.json", {"cases": cases}))
    assert outcome.code == 0, outcome.out
    assert [result["status"] for result in outcome.results.values()] == ["pass"] * 12
    assert 0.4 < outcome.results["math/exp-float3/plain/wg=auto/q=1"]["check"]["worst_ulp"] <= 3


def test_a_few_ulp_too_many_are_found(clvet):
    fault = {"kind": "edit", "from": "r = exp(x);", "to": "r = x == 0 ? 1.0f : exp(x) * 1.000001f;"}
    outcome = clvet.run(clvet.write("suite.json", {"cases": [MATH]}), fault=fault)
    assert outcome.code == 1
    assert {result["case"] for result in outcome.failures.values()} == {"exp-float", "exp-float3"}
    for result in outcome.failures.values():
        assert result["status"] == "wrong"
        assert "exp(x)" in result["message"] and "Relative Error as ULPs" in result["message"]
        assert 3 < result["check"]["worst_ulp"] < 20
