//! Reads what is said of a graph: a tree, connected, no loops, no repeated edges.

use regex::Regex;

use super::fact::{Claim, Reader, Shape};
use super::pattern::{phrase, regex};
use super::sentence::Section;

const NEGATIONS: &str = r"no|not|\S+n't|without|neither|never";

impl Reader<'_> {
    pub fn read_graph(&mut self) {
        self.properties();
        self.absences();
        self.different_ends();
        self.parents();
        for found in self.sentence.find_all(phrase!("trees?")) {
            self.hint(found.group(0), Claim::Graph(Shape::Tree));
        }
    }

    /// A list of parents is a tree, even if that is not said.
    fn parents(&mut self) {
        if self.sentence.section != Section::Input || self.sentence.has(phrase!("V (,|and) V")) {
            return;
        }
        for found in self
            .sentence
            .find_all(phrase!("V (is|denotes|—) the (parent|ancestor) of"))
        {
            self.add(found.group(0), Claim::Graph(Shape::Tree));
        }
    }

    fn properties(&mut self) {
        let tree = phrase!(
            "(forms?|is|are|denotes?|describes?|constitutes?|represents?|defines?|",
            "makes?)( [a-z]+){0,3} trees?|(exactly W|a unique)( simple)? path( [^ .;]+){0,14}? between (any|every|each)"
        );
        let connected = phrase!(
            r"(is|(will|to) be|was|originally|initially|a|an|simple|undirected|weighted|(simple|\)) and) (, )?connected|",
            "connected( [a-z]+){0,2} graph|",
            "(reach|get|travel|go|walk|move|path|way|route|reachable)( [^ .;]+){0,12}? (any|every|each|all) ",
            "(other|pair|W)|(any|every|each) ([a-z]+ ){1,4}(reached|reachable) from|",
            "reach (any|every|each|all) [a-z]+ from|",
            "(any|every|each) (W|pair of) [a-z]+ (is|are) connected by (a|some) (path|sequence|route)"
        );
        for (shape, phrase) in [(Shape::Tree, tree), (Shape::Connected, connected)] {
            for found in self.sentence.find_all(phrase) {
                let pieces = found.group(0);
                let around = pieces.start.saturating_sub(4)..pieces.end;
                let is_denied = self.sentence.has_in(
                    around,
                    phrase!(r"not|\S+n't|necessarily|if|no|at most|binary"),
                ) || self
                    .sentence
                    .has_in(0..pieces.start, phrase!("not guaranteed"));
                // "Connected by a road" is about one edge.
                if !is_denied
                    && !self.sentence.has_from(
                        pieces.end - 1,
                        regex!("^ connected (by|to|with|components?) "),
                    )
                {
                    self.add(pieces, Claim::Graph(shape));
                }
            }
        }
    }

    fn absences(&mut self) {
        let simple = phrase!("simple( [a-z,]+){0,3} graph|graph is simple");
        self.absence(Shape::NoLoops, simple);
        self.absence(Shape::NoRepeatedEdges, simple);
        let single = phrase!("(connected by )?(at most|no more than) W ([a-z]+ )?(<EDGES>)");
        self.absence(Shape::NoRepeatedEdges, single);

        let is_allowed = self
            .sentence
            .has(phrase!("may|can|might|could|possible|possibly|necessarily"))
            && self.sentence.promise().is_none();
        let negation = if is_allowed {
            phrase!("no|without")
        } else {
            phrase!(NEGATIONS)
        };
        if !self.sentence.has(negation) {
            return;
        }
        self.absence(
            Shape::NoLoops,
            phrase!("self-loops?|loops?|itself|themselves|himself"),
        );
        let repeated = phrase!(
            "(multiple|parallel|duplicate|repeated|repeating|multi|double) (<EDGES>)|",
            "multi-edges|multiedges|(more than W|W or more) ([a-z]+ )?(<EDGES>)|W (<EDGES>) (are |will )?(connect|",
            "connecting|between|share the same (endpoints|ends))|W [a-z]+ connect(ing)? the same"
        );
        self.absence(Shape::NoRepeatedEdges, repeated);
    }

    fn absence(&mut self, shape: Shape, phrase: &Regex) {
        for found in self.sentence.find_all(phrase) {
            self.add(found.group(0), Claim::Graph(shape));
            for negation in self.sentence.find_all(phrase!(NEGATIONS)) {
                self.sentence.understand(negation.group(0));
            }
        }
    }

    /// "u and v, two different cities".
    fn different_ends(&mut self) {
        if self.sentence.section != Section::Input || !self.sentence.has(phrase!("V (,|and) V")) {
            return;
        }
        for found in self
            .sentence
            .find_all(phrase!("(W|pair of) (distinct|different) [a-z]+"))
        {
            if !self.sentence.pieces[found.group(0).start].is_understood {
                self.add(found.group(0), Claim::Graph(Shape::NoLoops));
            }
        }
    }
}
