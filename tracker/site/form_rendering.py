from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    form_template_name = "fragments/form.html"
    field_template_name = "fragments/field.html"
