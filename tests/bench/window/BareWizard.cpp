#include <QApplication>
#include <QLineEdit>
#include <QVBoxLayout>
#include <QWizard>

// The peer for start-up: the least that a Qt wizard can be.
int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QWizard wizard;
    auto* page = new QWizardPage;
    page->setTitle("A page");
    (new QVBoxLayout(page))->addWidget(new QLineEdit);
    wizard.addPage(page);
    wizard.show();
    return QApplication::exec();
}
