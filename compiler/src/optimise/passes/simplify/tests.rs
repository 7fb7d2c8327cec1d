//! Tests of the whole walk, since its parts work through each other.

use super::simplify;
use crate::optimise::text::{check, check_unchanged};

#[test]
fn constants_fold_as_their_opcode_reads_them() {
    for (instruction, result) in [
        ("int = IAdd 2147483647i 1i", "-2147483648i"),
        ("int = ShiftRightLogical -1i 31u", "1i"),
        ("uint = ShiftRightArithmetic 2147483648u 31u", "4294967295u"),
        ("bool = ULessThan -1i 0i", "false"),
        ("int = ConvertFToS -2.5", "-2i"),
        ("uint = Bitcast 1.0", "1065353216u"),
        ("vec2 = VectorTimesScalar vec2(1.0,2.0) 3.0", "vec2(3.0,6.0)"),
        ("float = ExtInst std450 66 vec2(3.0,4.0)", "5.0"),
    ] {
        check(
            simplify,
            &format!("%x: {instruction}\nReturnValue %x"),
            &format!("ReturnValue {result}"),
        );
    }
}

#[test]
fn what_is_undefined_is_left_to_the_device() {
    for instruction in [
        "int = SDiv 1i 0i",
        "int = SMod -7i 2i",
        "int = ShiftLeftLogical 1i 32i",
        "uint = ConvertFToU -1.0",
        "float = FDiv 1.0 0.0",
    ] {
        check_unchanged(simplify, &format!("%x: {instruction}\nReturnValue %x"));
    }
}

#[test]
fn integers_are_reassociated() {
    check(
        simplify,
        "%a: int = FunctionParameter
         %b: int = IAdd 3i %a
         %c: int = IAdd %b -3i
         %d: int = IMul %c 1i
         ReturnValue %d",
        "%a: int = FunctionParameter
         %b: int = IAdd %a 3i
         ReturnValue %a",
    );
}

#[test]
fn floats_are_not() {
    check_unchanged(
        simplify,
        "%a: float = FunctionParameter
         %b: float = FAdd %a 1.0
         %c: float = FAdd %b 2.0
         %d: float = FAdd %c 0.0
         %e: float = FMul %d 0.0
         %f: float = FSub %e %e
         %g: float = FMul %f 1.0 !NO_CONTRACTION
         ReturnValue %g",
    );
}

#[test]
fn equal_values_merge_unless_their_marks_differ() {
    check(
        simplify,
        "%a: float = FunctionParameter
         %b: float = FMul %a 2.0
         %c: float = FMul 2.0 %a
         %d: float = FMul %a 2.0 !RELAXED_PRECISION
         9999 %b %c %d
         Return",
        "%a: float = FunctionParameter
         %b: float = FMul %a 2.0
         %d: float = FMul %a 2.0 !RELAXED_PRECISION
         9999 %b %b %d
         Return",
    );
}

#[test]
fn convergent_operations_never_merge() {
    check_unchanged(
        simplify,
        "%a: float = DPdx 1.0
         %b: float = DPdx 1.0
         %c: int = GroupNonUniformIAdd 3u 0 1i
         %d: int = GroupNonUniformIAdd 3u 0 1i
         Return",
    );
}

#[test]
fn vectors_are_built_from_their_sources() {
    check(
        simplify,
        "%v: vec2 = FunctionParameter
         %x: float = CompositeExtract %v 0
         %y: float = CompositeExtract %v 1
         %same: vec2 = CompositeConstruct %x %y
         %swapped: vec2 = CompositeConstruct %y %x
         %longer: vec3 = CompositeConstruct %x %y 1.0
         %one: float = CompositeExtract %longer 2
         9999 %same %one
         Return",
        "%v: vec2 = FunctionParameter
         %x: float = CompositeExtract %v 0
         %y: float = CompositeExtract %v 1
         %swapped: vec2 = VectorShuffle %v %v 1 0
         %longer: vec3 = CompositeConstruct %v 1.0
         9999 %v 1.0
         Return",
    );
}

#[test]
fn loads_and_stores_that_repeat_go() {
    check(
        simplify,
        "%a: int = Load @StorageBuffer/int/b
         Store @Output/int/o %a
         %b: int = Load @StorageBuffer/int/b
         %c: int = Load @Output/int/o
         %d: int = IMul %b %c
         Store @Output/int/o %d
         Return",
        "%a: int = Load @StorageBuffer/int/b
         %d: int = IMul %a %a
         Store @Output/int/o %d
         Return",
    );
}

#[test]
fn a_load_is_repeated_after_anything_that_may_write() {
    for between in ["Store @StorageBuffer/int/other 1i", "ControlBarrier 2u 2u 264u", "9999"] {
        let load = "int = Load @StorageBuffer/int/b";
        check_unchanged(simplify, &format!("%a: {load}\n{between}\n%b: {load}\nReturn"));
    }
}

#[test]
fn a_load_in_a_loop_is_repeated() {
    check_unchanged(
        simplify,
        "    Store @Workgroup/bool/w true
             Branch head
         head:
             %c: bool = Load @Workgroup/bool/w
             LoopMerge end body 0
             BranchConditional %c body end
         body:
             Store @Workgroup/bool/w false
             Branch head
         end:
             Return",
    );
}

#[test]
fn a_branch_on_a_constant_is_followed() {
    check(
        simplify,
        "    SelectionMerge end 0
             Switch 2i other 1 one 2 two
         other:
             Branch end
         one:
             Branch end
         two:
             SelectionMerge rest 0
             BranchConditional false never rest
         never:
             Branch end
         rest:
             Branch other
         end:
             %x: int = Phi 0i other 1i one 2i never
             ReturnValue %x",
        "    SelectionMerge end 0
             Switch 2i two
         two:
             Branch rest
         rest:
             Branch other
         other:
             Branch end
         end:
             ReturnValue 0i",
    );
}
