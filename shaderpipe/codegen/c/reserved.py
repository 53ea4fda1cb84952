"""The names that a member of a C or C++ struct cannot have: keywords, and macros that may be defined before it."""

import re

_KEYWORDS = """
alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class co_await
co_return co_yield compl concept const const_cast consteval constexpr constinit continue contract_assert decltype
default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long
mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
requires restrict return short signed sizeof static static_assert static_cast struct switch template this thread_local
throw true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while
xor xor_eq _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Decimal32 _Decimal64 _Decimal128 _Float16 _Float32
_Float64 _Float128 _Generic _Imaginary _Noreturn _Nonnull _Nullable _Pragma _Static_assert _Thread_local
int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t size_t
"""
# Object-like macros of compilers, the C library, <windows.h>, Xlib and Qt.
_MACROS = """
linux unix i386 errno stdin stdout stderr complex imaginary noreturn math_errhandling I NULL EOF BUFSIZ
NAN INFINITY HUGE_VAL HUGE_VALF MAXFLOAT EDOM ERANGE EINVAL EIO DOMAIN OVERFLOW UNDERFLOW CHAR_BIT NDEBUG DEBUG
BIG_ENDIAN LITTLE_ENDIAN BYTE_ORDER CLOCKS_PER_SEC EXIT_SUCCESS EXIT_FAILURE RAND_MAX PATH_MAX
near far pascal cdecl small hyper interface NEAR FAR IN OUT OPTIONAL CONST VOID TRUE FALSE ERROR DELETE IGNORE INFINITE
OPAQUE TRANSPARENT ABSOLUTE RELATIVE DIFFERENCE ALTERNATE WINDING PURE THIS CALLBACK WINAPI PASCAL STRICT MAX_PATH WIN32
UNICODE None Bool Status True False Always Success Above Below Opposite Complex Convex Nonconvex Unsorted CurrentTime
environ s_addr h_addr HUGE PLANES HALFTONE signals slots emit foreach forever
"""
# The rest of those in the standard headers that ours include. A pattern for <errno.h> would take `EXPOSURE` too.
_STANDARD = """
E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EADV EAFNOSUPPORT EAGAIN EALREADY EAUTH EBADARCH EBADE EBADEXEC EBADF EBADFD
EBADMACHO EBADMSG EBADR EBADRPC EBADRQC EBADSLT EBFONT EBUSY ECANCELED ECHILD ECHRNG ECOMM ECONNABORTED ECONNREFUSED
ECONNRESET EDEADLK EDEADLOCK EDESTADDRREQ EDEVERR EDOM EDOTDOT EDQUOT EEXIST EFAULT EFBIG EFTYPE EHOSTDOWN EHOSTUNREACH
EHWPOISON EIDRM EILSEQ EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR EISNAM EKEYEXPIRED EKEYREJECTED EKEYREVOKED EL2HLT
EL2NSYNC EL3HLT EL3RST ELAST ELIBACC ELIBBAD ELIBEXEC ELIBMAX ELIBSCN ELNRNG ELOOP EMEDIUMTYPE EMFILE EMLINK EMSGSIZE
EMULTIHOP ENAMETOOLONG ENAVAIL ENEEDAUTH ENETDOWN ENETRESET ENETUNREACH ENFILE ENOANO ENOATTR ENOBUFS ENOCSI ENODATA
ENODEV ENOENT ENOEXEC ENOKEY ENOLCK ENOLINK ENOMEDIUM ENOMEM ENOMSG ENONET ENOPKG ENOPOLICY ENOPROTOOPT ENOSPC ENOSR
ENOSTR ENOSYS ENOTBLK ENOTCAPABLE ENOTCONN ENOTDIR ENOTEMPTY ENOTNAM ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY ENOTUNIQ
ENXIO EOPNOTSUPP EOTHER EOVERFLOW EOWNERDEAD EPERM EPFNOSUPPORT EPIPE EPROCLIM EPROCUNAVAIL EPROGMISMATCH EPROGUNAVAIL
EPROTO EPROTONOSUPPORT EPROTOTYPE EPWROFF EQFULL ERANGE EREMCHG EREMOTE EREMOTEIO ERESTART ERFKILL EROFS ERPCMISMATCH
ESHLIBVERS ESHUTDOWN ESOCKTNOSUPPORT ESPIPE ESRCH ESRMNT ESTALE ESTRPIPE ETIME ETIMEDOUT ETOOMANYREFS ETXTBSY EUCLEAN
EUNATCH EUSERS EWOULDBLOCK EXDEV EXFULL STRUNCATE
FILENAME_MAX FOPEN_MAX TMP_MAX TMP_MAX_S SYS_OPEN L_ctermid L_cuserid L_tmpnam L_tmpnam_s P_tmpdir SEEK_SET SEEK_CUR
SEEK_END SEEK_DATA SEEK_HOLE RENAME_EXCHANGE RENAME_NOREPLACE RENAME_WHITEOUT RENAME_EXCL RENAME_SECLUDE RENAME_SWAP
MB_CUR_MAX MB_LEN_MAX FD_SETSIZE NFDBITS PDP_ENDIAN ONCE_FLAG_INIT WCONTINUED WEXITED WNOHANG WNOWAIT WSTOPPED WUNTRACED
FP_ILOGB0 FP_ILOGBNAN FP_LLOGB0 FP_LLOGBNAN FP_INFINITE FP_NAN FP_NORMAL FP_SUBNORMAL FP_ZERO FP_FAST_FMA FP_FAST_FMAF
FP_FAST_FMAL FP_INT_DOWNWARD FP_INT_TONEAREST FP_INT_TONEARESTFROMZERO FP_INT_TOWARDZERO FP_INT_UPWARD MATH_ERRNO
MATH_ERREXCEPT HUGE_VALL SING TLOSS PLOSS X_TLOSS sys_errlist sys_nerr _doserrno
"""
_RESERVED = frozenset(f"{_KEYWORDS}{_MACROS}{_STANDARD}".split())

# Each is compiled only when a name starts as its members do. None matches a name that ends in two underscores,
# since adding those is how a name escapes.
_OURS = r"(?:VK|shaderpipe)_\w*[^_]|SHADERPIPE_\w*[^_]_?"
_DIALOG_CONTROLS = r"(?:chx|cmb|ctl|edt|frm|grp|ico|lst|psh|rad|rct|scr|stc)[1-9]\d?"  # In <windows.h>.
_INTERNAL = r"_[A-Z][A-Z0-9_]+[A-Z0-9]|_(?:[A-Z0-9_]+_(?:H|T|DEFINED)|T_[A-Z]+|SIZET)_"
_NUMBERS = (
    r"M_(?:E|PI|PI_[24]|[12]_PI|2_SQRTPI|LN2|LN10|LOG2E|LOG10E|SQRT2|SQRT1_2)(?:l|f\d*x?)?|(?:HUGE_VAL_|SNAN)(?:L|F\d*X?)?"
    r"|(?:U?(?:INT(?:MAX|PTR|_FAST|_LEAST)?|LONG|LLONG|SHRT|CHAR)\d*|R?SIZE|PTRDIFF|SIG_ATOMIC|WCHAR|WINT|FLT|DBL)"
    r"_(?:MIN|MAX|WIDTH|EPSILON)"
)


def reserved_in_c(name: str) -> bool:
    if name in _RESERVED:
        return True
    family: str | None
    if name.startswith(("VK_", "SHADERPIPE_", "shaderpipe_")):
        family = _OURS
    elif name.startswith("_"):
        family = _INTERNAL if name.isupper() else None
    elif name[:3].isupper():
        family = _NUMBERS
    else:
        family = _DIALOG_CONTROLS if name[3:].isdigit() else None
    return family is not None and re.fullmatch(family, name) is not None
