//! The macro families that ship. Their names and effects are those of ClydeHobart's Pentultimate
//! Solver. Their turns are the project's own, and are in the macro file.

pub(super) struct BuiltInFamily {
    pub name: &'static str,
    pub summary: &'static str,
    /// Its effect at address (0, 0), which the macro search aims at and the tests check. In
    /// `(a+2 b c+1)` the piece at `a` goes to `b` and gains 2, `b` goes to `c`, and `c` goes to `a`
    /// and gains 1.
    #[cfg_attr(not(any(test, feature = "internals")), expect(dead_code))]
    pub cycles: &'static str,
}

/// In the order of the original's genus indices.
pub(super) const COMPLEX_FAMILIES: [BuiltInFamily; 11] = [
    BuiltInFamily {
        name: "Swap2PentPairs",
        summary: "Swaps two pairs of pentagons, and disturbs eight triangles.",
        cycles: "(0+2 1+2)(4+3 5+3)(12+2 18+2 13+2 16+2)(24+2 28 29+2 25)",
    },
    BuiltInFamily {
        name: "CommutePentTrioTriangle",
        summary: "Cycles three pentagons that meet at a vertex, and twists two more.",
        cycles: "(0+1 4+1 5+1)(1+1)(10+1)(12+1 23)(13+2 16 28)(17 24 22+2)(18 25+1)",
    },
    BuiltInFamily {
        name: "CommutePentTrioLine",
        summary: "Cycles three pentagons that lie in a line, and twists two more.",
        cycles: "(0+1 10+1 8+1)(4+1)(5+1)(12+1 27+2 16+2)(13+1 22+2 20+2)(24+2 29+2)(25+2 28+2)",
    },
    BuiltInFamily {
        name: "Rotate2PentPairs",
        summary: "Twists two pairs of pentagons in opposite senses, and moves no pentagon.",
        cycles: "(0+4)(1+4)(4+1)(5+1)(12+1 13+1)(16+1 18+1)(24+2 29+2)(25+2 28+2)",
    },
    BuiltInFamily {
        name: "RotatePentPair",
        summary: "Twists two neighbouring pentagons in opposite senses, and moves no pentagon.",
        cycles: "(0+1)(1+4)(12+2 18 24+1)(13+2 21+2 25+2)",
    },
    BuiltInFamily {
        name: "RotatePent",
        summary: "Twists one pentagon by a fifth, and moves no pentagon.",
        cycles: "(0+1)(13 28+1 16+2 31+1 24 25+2)(14+1 20+1 17+1 21+1)(15 29+2 19+2 30+2 22+2)",
    },
    BuiltInFamily {
        name: "CommuteTriTrioFar",
        summary: "Cycles three triangles that lie far apart, and changes nothing else.",
        cycles: "(16+2 20 22+1)",
    },
    BuiltInFamily {
        name: "CommuteTriTrioNear",
        summary: "Cycles three triangles that lie in a row, and changes nothing else.",
        cycles: "(16+2 25 24+1)",
    },
    BuiltInFamily {
        name: "CommuteTriTrioAcute",
        summary: "Cycles two neighbouring triangles and one across from them, and changes nothing else.",
        cycles: "(12 16+2 13+1)",
    },
    BuiltInFamily {
        name: "RotateTriPairFar",
        summary: "Twists two triangles of one face that are not neighbours, and changes nothing else.",
        cycles: "(24+2)(25+1)",
    },
    BuiltInFamily {
        name: "RotateTriPairNear",
        summary: "Twists two neighbouring triangles, and changes nothing else.",
        cycles: "(12+2)(13+1)",
    },
];
