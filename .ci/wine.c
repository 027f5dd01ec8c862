/* Two parts of Windows 10 that Wine 8 lacks. With them, lrgui and its bundle run there unchanged. */

#include <windows.h>
#include <ntsecapi.h>

/* Random bytes, which Rust's standard library (in python-calamine) imports from bcryptprimitives.dll. */
__declspec(dllexport) BOOL ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }

/* Windows.UI.ViewManagement.UISettings, which Qt asks for the theme's colors.

   A WinRT object is a pointer to a table of methods. The first three are IUnknown's, the next three
   IInspectable's, and Qt calls only the seventh of the factory and of the settings. */

typedef struct { BYTE alpha, red, green, blue; } Color;
enum { BACKGROUND, FOREGROUND };

static ULONG count_reference(void *self) { return 1; }

static HRESULT query_interface(void *self, const GUID *wanted, void **result) {
    *result = self;
    return S_OK;
}

static HRESULT get_color_value(void *self, int kind, Color *color) {
    Color white = {255, 255, 255, 255}, black = {255, 0, 0, 0}, accent = {255, 0, 120, 215};
    *color = kind == BACKGROUND ? white : kind == FOREGROUND ? black : accent;
    return S_OK;
}

static void *settings_methods[] = {query_interface, count_reference, count_reference, [6] = get_color_value};
static void *settings = settings_methods;

static HRESULT activate_instance(void *self, void **result) { return query_interface(&settings, 0, result); }

static void *factory_methods[] = {query_interface, count_reference, count_reference, [6] = activate_instance};
static void *factory = factory_methods;

__declspec(dllexport) HRESULT DllGetActivationFactory(void *name, void **result) {
    return query_interface(&factory, 0, result);
}
