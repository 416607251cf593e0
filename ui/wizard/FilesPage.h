#pragma once

#include "CancelToken.h"
#include "wizard/Page.h"

namespace bw {

class Notice;

class FilesPage : public Page
{
    Q_OBJECT

public:
    explicit FilesPage(Workspace& workspace);
    ~FilesPage() override;

protected:
    void refresh() override;
    void showEvent(QShowEvent* event) override;

private:
    void addUploadRows(QVBoxLayout* parent);
    QWidget* addPatternsRow(QVBoxLayout* parent, const RowTitle& title, QStringList Annotations::* member,
                            const QString& objectName, const QString& hint);
    void addFolderRow(QVBoxLayout* parent);
    void addMailRows(QVBoxLayout* parent);
    void setUpload(const QString& folder);
    void measureUpload();

    Notice* m_size;
    QWidget* m_ignoreRow = nullptr;
    QLabel* m_destination;
    /// The folder and patterns that m_size is about.
    QStringList m_measured;
    CancelToken m_measuring;
};

} // namespace bw
