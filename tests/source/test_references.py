import pytest

from shaderpipe.source.functions import functions
from shaderpipe.source.references import candidates, references


def entry_points(text):
    return [(stage, name) for name, stage in functions(text) if stage]


def test_every_kind_of_reference_in_every_branch():
    text = b"""
        #include "a b.h"
        #if 0
        # include <sys/b.h>
        #endif
        import lights;
        __exported import /* why */ scene . my_camera ;
        import "odd-name.slang";
        __include part; implementing whole;
        #include \\
            "continued.h"
        import lights;
    """
    assert references(text, glsl=False).named == [
        '"a b.h"',
        "<sys/b.h>",
        '"continued.h"',
        "import lights",
        "import scene/my_camera",
        "import odd-name.slang",
        "import part",
        "import whole",
    ]


def test_comments_and_strings_are_not_references():
    text = b"""
        // import a; caf\xe9 \\
        import b;
        /* #include "c.h"
           import d; */
        void f() { printf("import e; /*"); int important; char c = '"'; }
        import real;
    """
    assert references(text, glsl=False).named == ["import real"]


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ('"../x.h"', ["x.h", "../x.h"]),
        ('"sub\\x.h"', ["s/sub/x.h", "inc/sub/x.h", "sub/x.h"]),
        ("<x.h>", ["inc/x.h", "x.h"]),
        ("import x.slang", ["s/x.slang", "inc/x.slang", "x.slang"]),
    ],
)
def test_candidates(reference, expected):
    assert candidates(reference, "s/a.slang", ["inc", "."], glsl=False) == expected


def test_a_module_is_looked_for_everywhere_before_its_name_gets_hyphens():
    assert candidates("import a_b", "s/a.slang", ["inc"], glsl=False)[:5] == [
        "s/a_b.slang",
        "inc/a_b.slang",
        "s/a-b.slang",
        "inc/a-b.slang",
        "s/a_b.slang.md",
    ]


def test_entry_points():
    text = b"""
        struct S { void method() {} };
        cbuffer C : register(b0) { float x; }
        // [shader("vertex")] void commented() {}
        [shader("vertex")]
        vector<float, (2 + 2)> first(float a[2] : A) : SV_Position { shader("miss"); printf("} {{"); }
        float helper(float x) { return x; }
        [numthreads(1, 1, 1), shader( "compute" )] GROUP(8) void second() {}
        [[shader("pixel")]] func third<T>(x: T) -> float4 {}
        namespace rays { [shader("closesthit")] [require(a)] void fourth(inout P p) {} }
        [shader("nonsense")] void unknown() {}
    """
    assert entry_points(text) == [
        ("vertex", "first"),
        ("compute", "second"),
        ("pixel", "third"),
        ("closesthit", "fourth"),
        ("nonsense", "unknown"),
    ]


@pytest.mark.parametrize(
    "piece", [b"/* ", b'"\\', b'R"(', b"import a.", b"import  ", b'[shader("vertex")]', b"#include <"]
)
def test_text_that_never_closes_is_read_in_one_pass(piece):
    text = b'[shader("vertex")] void main() {}\nimport first;\n' + piece * 100_000
    assert references(text, glsl=False).named[0] == "import first"
    assert entry_points(text) == [("vertex", "main")]
