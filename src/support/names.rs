//! Enums whose values have fixed names in options and reports.

/// Defines an enum with `ALL`, `name`, `Display` and `FromStr` from one list of names.
/// Other spellings, which are only read, follow a name after `|`.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $enum:ident { $($(#[$variant_meta:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        $visibility enum $enum { $($(#[$variant_meta])* $variant,)+ }

        impl $enum {
            #[allow(dead_code)]
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];
            pub(crate) const SPELLINGS: &[&str] = &[$($name, $($alias,)*)+];

            /// The name used in options and reports.
            $visibility fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.pad(self.name())
            }
        }

        impl std::str::FromStr for $enum {
            type Err = $crate::Error;

            fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
                match text {
                    $($name $(| $alias)* => Ok(Self::$variant),)+
                    _ => Err($crate::Error::invalid(format!("{text:?} is not one of {}", Self::SPELLINGS.join(", ")))),
                }
            }
        }
    };
}

pub(crate) use named_enum;
