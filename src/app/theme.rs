//! Fonts, spacing and the colours of the dark and light themes.

use egui::{
    Color32, Context, CornerRadius, FontFamily, FontId, Frame, Margin, Stroke, TextStyle, Ui, Visuals, vec2,
};

use crate::settings::Colour;

pub(crate) fn colour32(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

const fn hex(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// A theme's colours, by their use.
pub(crate) struct Tones {
    /// Behind the panels: bars and gaps.
    pub ground: Color32,
    pub panel: Color32,
    /// Text fields and plots.
    pub well: Color32,
    pub control: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    /// Carries white text.
    pub accent: Color32,
    pub selection: Color32,
    pub link: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub bad: Color32,
    /// The way to a solution in a search tree. It differs from every series in lightness as well as hue.
    pub solving_path: Color32,
    /// Behind a puzzle: far enough from black and white that both show.
    pub backdrop: Colour,
    /// After Okabe and Ito, whose colours people with any kind of colour blindness can tell apart.
    /// Each has the same hue in both themes, and so in an exported plot.
    series: [u32; 8],
}

const DARK: Tones = Tones {
    ground: hex(0x14161b),
    panel: hex(0x1f222a),
    well: hex(0x171a20),
    control: hex(0x313643),
    hovered: hex(0x3f4657),
    line: hex(0x353a47),
    text: hex(0xd5d9e2),
    strong: hex(0xffffff),
    weak: hex(0x959db0),
    accent: hex(0x2f6fe0),
    selection: hex(0x2b4a80),
    link: hex(0x80b2ff),
    good: hex(0x5fd3a0),
    warning: hex(0xf0b84a),
    bad: hex(0xff8578),
    solving_path: hex(0xc3adff),
    backdrop: Colour::hex(0x3b4250),
    series: [0x56b4e9, 0xe8692b, 0x00b886, 0xcc79a7, 0xe69f00, 0x4a84e0, 0xf0e442, 0xdddddd],
};

const LIGHT: Tones = Tones {
    ground: hex(0xe1e5ec),
    panel: hex(0xf8f9fb),
    well: hex(0xffffff),
    control: hex(0xe4e8ef),
    hovered: hex(0xd2d9e5),
    line: hex(0xc9cfda),
    text: hex(0x161a22),
    strong: hex(0x000000),
    weak: hex(0x555d6e),
    accent: hex(0x2563d4),
    selection: hex(0xc4d9fc),
    link: hex(0x1551be),
    good: hex(0x08713f),
    warning: hex(0x955a00),
    bad: hex(0xc0281c),
    solving_path: hex(0x6a4fc4),
    backdrop: Colour::hex(0xdde3ec),
    series: [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x8a7f00, 0x222222],
};

impl Tones {
    pub fn of(ui: &Ui) -> &'static Self {
        Self::for_mode(ui.visuals().dark_mode)
    }

    pub fn for_mode(is_dark: bool) -> &'static Self {
        if is_dark { &DARK } else { &LIGHT }
    }

    /// The colour of a plot's series, or of a run, by its number.
    pub fn series(&self, index: usize) -> Color32 {
        hex(self.series[index % self.series.len()])
    }
}

pub(super) fn install(context: &Context) {
    let mut fonts = egui::FontDefinitions::default();
    // The proportional font lacks arrows and primes.
    fonts.families.entry(FontFamily::Proportional).or_default().push("Hack".to_owned());
    context.set_fonts(fonts);

    // The scale is a preference, and the zoom keys belong to the viewport.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.set_visuals_of(egui::Theme::Dark, visuals(Visuals::dark(), &DARK));
    context.set_visuals_of(egui::Theme::Light, visuals(Visuals::light(), &LIGHT));
    context.all_styles_mut(set_sizes);
}

fn set_sizes(style: &mut egui::Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Heading, FontId::proportional(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]);

    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.slider_rail_height = 4.0;
    style.spacing.tooltip_width = 380.0;
    style.spacing.combo_height = 420.0;
    style.spacing.window_margin = Margin::same(8);
    style.spacing.scroll = egui::style::ScrollStyle {
        bar_width: 8.0,
        floating_width: 4.0,
        foreground_color: true,
        dormant_handle_opacity: 0.3,
        dormant_background_opacity: 0.0,
        active_handle_opacity: 0.45,
        interact_handle_opacity: 0.7,
        ..egui::style::ScrollStyle::thin()
    };

    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
}

fn visuals(mut visuals: Visuals, tones: &Tones) -> Visuals {
    visuals.panel_fill = tones.ground;
    visuals.window_fill = tones.panel;
    visuals.window_stroke = Stroke::new(1.0, tones.line);
    visuals.extreme_bg_color = tones.well;
    visuals.code_bg_color = tones.control;
    visuals.faint_bg_color = tones.panel.lerp_to_gamma(tones.control, 0.3);

    visuals.weak_text_color = Some(tones.weak);
    visuals.hyperlink_color = tones.link;
    visuals.warn_fg_color = tones.warning;
    visuals.error_fg_color = tones.bad;

    visuals.selection.bg_fill = tones.selection;
    visuals.selection.stroke = Stroke::new(1.0, tones.strong);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.55 };
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    for (widget, fill, outline, text) in [
        (&mut widgets.noninteractive, tones.panel, tones.line, tones.text),
        (&mut widgets.inactive, tones.control, tones.line, tones.text),
        (&mut widgets.hovered, tones.hovered, tones.weak, tones.strong),
        (&mut widgets.active, tones.selection, tones.link, tones.strong),
        (&mut widgets.open, tones.hovered, tones.line, tones.strong),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, outline);
        widget.fg_stroke.color = text;
        widget.corner_radius = CornerRadius::same(4);
        widget.expansion = 0.0;
    }
    visuals
}

/// The frame of the bars above and below the dock.
pub(super) fn bar_frame(ui: &Ui) -> Frame {
    Frame::new().fill(Tones::of(ui).ground).inner_margin(Margin::symmetric(8, 4))
}

pub(super) fn dock_style(ui: &Ui) -> egui_dock::Style {
    let tones = Tones::of(ui);
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.main_surface_border_stroke = Stroke::NONE;

    style.separator.width = 4.0;
    style.separator.extra = 60.0;
    style.separator.color_idle = tones.ground;
    style.separator.color_hovered = tones.accent;
    style.separator.color_dragged = tones.accent;

    style.tab_bar.height = 26.0;
    style.tab_bar.bg_fill = tones.ground;
    style.tab_bar.hline_color = tones.panel;
    style.buttons.close_tab_color = tones.weak.lerp_to_gamma(tones.ground, 0.4);

    let tab = &mut style.tab;
    for (state, fill, text) in [
        (&mut tab.active, tones.panel, tones.strong),
        (&mut tab.focused, tones.panel, tones.strong),
        (&mut tab.inactive, tones.ground, tones.weak),
        (&mut tab.hovered, tones.control, tones.strong),
    ] {
        state.bg_fill = fill;
        state.outline_color = fill;
        state.text_color = text;
        state.corner_radius = CornerRadius { nw: 5, ne: 5, sw: 0, se: 0 };
    }
    tab.tab_body.bg_fill = tones.panel;
    tab.tab_body.stroke = Stroke::NONE;
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    tab.tab_body.inner_margin = Margin::same(8);
    style
}
